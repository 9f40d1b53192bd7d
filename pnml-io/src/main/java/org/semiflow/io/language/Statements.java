package org.semiflow.io.language;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Parses the statements of a process. */
final class Statements {
  /** How much of an atomic block a trace shows. */
  private static final int LONGEST = 40;

  private final Tokens tokens;
  private final Expressions expressions;

  /** How many of the indices in scope are the process's own. */
  private final int own;

  private boolean atomic;

  Statements(Tokens tokens, Expressions expressions) {
    this.tokens = tokens;
    this.expressions = expressions;
    own = expressions.ranges.size();
  }

  /** The statements up to a closing brace. */
  Statement rest(Tokens.Token opening, List<Value.Range> ranges) {
    List<Statement> parts = new ArrayList<>();
    while (!tokens.accept("}")) {
      parts.add(tokens.nested(this::statement));
    }
    return new Statement.Block(opening, ranges, parts);
  }

  private Statement block(List<Value.Range> ranges) {
    Tokens.Token opening = tokens.peek();
    tokens.expect("{");
    return rest(opening, ranges);
  }

  private Statement.Source source(Tokens.Token first) {
    String text = tokens.since(first);
    return new Statement.Source(
        first,
        text.length() > LONGEST && text.contains("{")
            ? text.substring(0, LONGEST) + " ... }"
            : text,
        List.copyOf(expressions.ranges.subList(own, expressions.ranges.size())));
  }

  private Statement statement() {
    Tokens.Token first = tokens.peek();
    boolean labels = first.isWord() && tokens.second().text().equals(":");
    if (atomic && (labels || first.text().matches("loop|while|break|rest"))) {
      throw tokens.fault(
          first,
          (labels ? "a label" : "'" + first.text() + "'") + " cannot be part of an atomic step");
    } else if (labels) {
      Statement.Source label = source(tokens.name());
      tokens.take();
      return new Statement.Labelled(
          label,
          tokens.sees("}")
              ? new Statement.Block(first, List.of(), List.of())
              : tokens.nested(this::statement));
    } else if (expressions.families.containsKey(first.text())
        || tokens.second().text().matches(":=|=|\\[")) {
      return assignment(first);
    } else if (!first
        .text()
        .matches("loop|while|if|for|either|break|rest|atomic|skip|await|assert|take|put")) {
      throw tokens.expected("a statement or '}'");
    }
    tokens.take();
    return switch (first.text()) {
      case "loop" -> new Statement.Loop(source(first), block(List.of()));
      case "while" -> new Statement.Loop(source(first), branch(first));
      case "if" -> branch(first);
      case "for" ->
          expressions.scoped(
              () ->
                  block(atomic ? expressions.bindAll() : expressions.fixed(expressions::bindAll)));
      case "either" -> choice(source(first));
      case "break" -> new Statement.Break(source(first));
      case "rest" -> new Statement.Rest(source(first));
      default -> {
        Predicate<Frame> effect = effect(first);
        yield new Statement.Simple(source(first), effect);
      }
    };
  }

  private Statement branch(Tokens.Token first) {
    int reads = expressions.reads;
    Value test = expressions.whole();
    boolean fixed = reads == expressions.reads;
    Statement.Source source = source(first);
    Statement then = block(List.of());
    Statement otherwise =
        first.text().equals("while")
            ? new Statement.Break(source)
            : new Statement.Block(first, List.of(), List.of());
    if (first.text().equals("if") && tokens.accept("else")) {
      otherwise = tokens.sees("if") ? tokens.nested(this::statement) : block(List.of());
    }
    return new Statement.Branch(source, test, fixed, then, otherwise);
  }

  private Statement choice(Statement.Source source) {
    List<Statement> branches = new ArrayList<>();
    do {
      branches.add(block(List.of()));
    } while (tokens.accept("or"));
    return new Statement.Choice(source, branches);
  }

  private Predicate<Frame> effect(Tokens.Token keyword) {
    if (keyword.text().equals("atomic")) {
      boolean outer = atomic;
      atomic = true;
      Statement body = block(List.of());
      atomic = outer;
      return body::run;
    } else if (keyword.text().matches("take|put")) {
      return move(expressions.bag(false), keyword.text().equals("put") ? 1 : -1);
    }
    Value test = keyword.text().equals("skip") ? frame -> 1 : expressions.whole();
    return frame -> {
      if (keyword.text().equals("assert") && !test.holds(frame)) {
        throw new Frame.Failure(keyword, "the assertion is false");
      }
      return test.holds(frame);
    };
  }

  private static Predicate<Frame> move(Expressions.Bag bag, int sign) {
    return frame -> {
      bag.terms(
          frame,
          (place, count) -> {
            Frame.Touch touch = place.touch(frame);
            touch.after = Math.addExact(touch.after, sign * count);
            touch.extra = Math.subtractExact(touch.extra, Math.min(0, touch.after));
            touch.after = Math.max(0, touch.after);
          });
      return true;
    };
  }

  /** What follows the variable in {@code x := e}, {@code x := any 0..3} or {@code x += e}. */
  private Value value(Family.Member target) {
    Tokens.Token sign = tokens.peek();
    if (tokens.accept("+") || tokens.accept("-")) {
      tokens.expect("=");
      return Expressions.infix(frame -> target.touch(frame).after, sign, expressions.whole());
    } else if (!tokens.accept("=")) {
      tokens.expect(":=");
    }
    return expressions.choice();
  }

  private Statement assignment(Tokens.Token first) {
    Family.Member target = expressions.member(true);
    Value value = value(target);
    Family family = target.family();
    return new Statement.Simple(
        source(first),
        frame -> {
          long assigned = value.of(frame);
          if (assigned < family.least() || assigned > family.most()) {
            throw new Frame.Failure(
                first,
                assigned
                    + " is outside "
                    + family.least()
                    + ".."
                    + family.most()
                    + ", the range of "
                    + family.name());
          }
          target.touch(frame).after = assigned;
          return true;
        });
  }
}
