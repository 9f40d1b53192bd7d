package org.semiflow.io.language;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.semiflow.net.ArcKind;
import org.semiflow.net.Numerals;
import org.semiflow.net.SparseVector;
import org.semiflow.net.Timing;

/** Parses transitions, and the loops and conditions around them. */
final class Transitions {
  private static final String NUMBER = "\\d++(?:\\.\\d++)?(?:[eE][-+]?\\d++)?";
  private static final Pattern REAL = Pattern.compile(NUMBER);
  private static final Pattern INTERVAL =
      Pattern.compile("\\[ *(" + NUMBER + ") *, *(" + NUMBER + "|inf) *]");
  private static final Map<String, ArcKind> CLAUSES =
      Map.of("read", ArcKind.READ, "unless", ArcKind.INHIBITOR, "reset", ArcKind.RESET);

  private final Tokens tokens;
  private final Expressions expressions;
  private final Assembly assembly;

  Transitions(Tokens tokens, Expressions expressions, Assembly assembly) {
    this.tokens = tokens;
    this.expressions = expressions;
    this.assembly = assembly;
  }

  /** What adds the transitions of the next declaration. */
  Runnable parse() {
    return expressions.scoped(
        () -> {
          if (tokens.accept("for")) {
            List<Value.Range> ranges = expressions.bindAll();
            Runnable body = block();
            return () -> Value.Range.each(ranges, assembly.frame, body);
          } else if (tokens.accept("if")) {
            Value test = expressions.whole();
            Runnable then = block();
            Runnable otherwise =
                !tokens.accept("else") ? () -> {} : tokens.sees("if") ? parse() : block();
            return () -> (test.holds(assembly.frame) ? then : otherwise).run();
          }
          tokens.expect("transition");
          return transition();
        });
  }

  private Runnable block() {
    tokens.expect("{");
    List<Runnable> parts = new ArrayList<>();
    while (!tokens.accept("}")) {
      parts.add(parse());
    }
    return () -> parts.forEach(Runnable::run);
  }

  private Runnable transition() {
    String name = tokens.name().text();
    List<Value.Range> own = expressions.dimensions();
    List<Value.Range> all = List.copyOf(expressions.ranges);
    Value guard = tokens.accept("if") ? expressions.whole() : frame -> 1;
    tokens.expect(":");
    List<IntConsumer> parts = new ArrayList<>(List.of(arcs(ArcKind.INPUT)));
    tokens.expect("->");
    parts.add(arcs(ArcKind.OUTPUT));
    while (tokens.peek().text().matches("read|unless|reset|priority|delay|rate|interval")) {
      parts.add(clause(tokens.take()));
    }
    Runnable one =
        () -> {
          if (guard.holds(assembly.frame)) {
            int transition = assembly.action(name + Value.Range.suffix(all, assembly.frame), 1)[0];
            parts.forEach(part -> part.accept(transition));
          }
        };
    return () -> Value.Range.each(own, assembly.frame, one);
  }

  private IntConsumer arcs(ArcKind kind) {
    Expressions.Bag bag = expressions.bag(kind == ArcKind.INHIBITOR);
    return transition -> {
      SparseVector.Builder terms = new SparseVector.Builder();
      bag.terms(assembly.frame, (place, weight) -> terms.add(place.place(assembly.frame), weight));
      SparseVector sum = terms.build();
      for (int i = 0; i < sum.size(); i++) {
        assembly.net.arc(kind, sum.index(i), transition, sum.value(i));
      }
    };
  }

  private IntConsumer clause(Tokens.Token keyword) {
    ArcKind kind = CLAUSES.get(keyword.text());
    if (kind != null) {
      return arcs(kind);
    } else if (keyword.text().equals("priority")) {
      Value level = expressions.whole();
      return transition ->
          assembly.net.priority(transition, Math.toIntExact(level.of(assembly.frame)));
    } else if (keyword.text().equals("interval")) {
      Matcher ends = INTERVAL.matcher(tokens.takeMatching(INTERVAL));
      if (!ends.matches()) {
        throw tokens.expected("an interval such as [1, 3] or [2, inf]");
      }
      Timing interval =
          new Timing.Interval(
              Double.parseDouble(ends.group(1)),
              false,
              Double.parseDouble(ends.group(2).replace("inf", "Infinity")),
              false);
      return transition -> assembly.timings.put(transition, interval);
    }
    ToDoubleFunction<Frame> amount = real();
    return transition -> {
      double value = amount.applyAsDouble(assembly.frame);
      boolean rate = keyword.text().equals("rate");
      if (!Double.isFinite(value) || value < 0 || (rate && value == 0)) {
        throw new Frame.Failure(
            keyword, "a " + keyword.text() + " cannot be " + Numerals.real(value));
      }
      assembly.timings.put(
          transition,
          rate ? new Timing.Exponential(Double.toString(value), 1) : new Timing.Delay(value));
    };
  }

  /** Decimals, names and bracketed integer expressions, multiplied and divided without rounding. */
  private ToDoubleFunction<Frame> real() {
    List<ToDoubleFunction<Frame>> factors = new ArrayList<>();
    List<ToDoubleFunction<Frame>> divisors = new ArrayList<>();
    for (boolean divides = false, more = true;
        more;
        divides = tokens.accept("/"), more = divides || tokens.accept("*")) {
      String literal = tokens.takeMatching(REAL);
      Value named = literal.isEmpty() ? expressions.unary() : null;
      (divides ? divisors : factors)
          .add(frame -> named == null ? Double.parseDouble(literal) : (double) named.of(frame));
    }
    return frame -> product(factors, frame) / product(divisors, frame);
  }

  private static double product(List<ToDoubleFunction<Frame>> factors, Frame frame) {
    return factors.stream()
        .mapToDouble(factor -> factor.applyAsDouble(frame))
        .reduce(1, (a, b) -> a * b);
  }
}
