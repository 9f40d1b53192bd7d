package org.semiflow.io.language;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.semiflow.io.language.Automaton.Exit;
import org.semiflow.io.language.Automaton.Point;

/** A statement of a process. It is laid out as steps, or runs as a part of one atomic step. */
sealed interface Statement {
  void lay(Automaton process, Point entry, Point exit);

  /** Runs it at once, and tells whether it need not wait. */
  boolean run(Frame frame);

  /** Where a statement stands, with its text and the indices of the loops around it. */
  record Source(Tokens.Token token, String text, List<Value.Range> loops) {
    void step(Automaton process, Point at, Function<Frame, Optional<Exit>> action) {
      String indices =
          loops.stream()
              .filter(loop -> !loop.name().isEmpty())
              .map(loop -> loop.name() + " = " + process.frame.indices[loop.slot()])
              .collect(Collectors.joining(", "));
      process.step(
          at, token.line(), text + (indices.isEmpty() ? "" : " (" + indices + ")"), action);
    }

    Frame.Failure notAtomic() {
      return new Frame.Failure(token, "'" + token.text() + "' cannot be part of an atomic step");
    }
  }

  /** An assignment, a wait, an assertion, a move of tokens, or an atomic block. */
  record Simple(Source source, Predicate<Frame> effect) implements Statement {
    @Override
    public void lay(Automaton process, Point entry, Point exit) {
      source.step(
          process, entry, frame -> run(frame) ? Optional.of(new Exit(exit, "")) : Optional.empty());
    }

    @Override
    public boolean run(Frame frame) {
      return effect.test(frame);
    }
  }

  /** Statements in sequence, once for each value of some indices. */
  record Block(Tokens.Token token, List<Value.Range> ranges, List<Statement> parts)
      implements Statement {
    @Override
    public void lay(Automaton process, Point entry, Point exit) {
      Point[] at = {entry};
      Value.Range.each(
          ranges,
          process.frame,
          () -> {
            for (Statement part : parts) {
              Point next = new Point();
              part.lay(process, at[0], next);
              at[0] = next;
            }
          });
      at[0].join(exit, token);
    }

    @Override
    public boolean run(Frame frame) {
      boolean[] goesOn = {true};
      Value.Range.each(
          ranges,
          frame,
          () -> goesOn[0] = goesOn[0] && parts.stream().allMatch(part -> part.run(frame)));
      return goesOn[0];
    }
  }

  /** A name for the point before a statement. Where that takes no step, the label takes one. */
  record Labelled(Source source, Statement inner) implements Statement {
    @Override
    public void lay(Automaton process, Point entry, Point exit) {
      entry.label(source.text + Value.Range.suffix(source.loops, process.frame), source.token);
      Point own = new Point();
      inner.lay(process, own, exit);
      if (own.hasStep()) {
        entry.join(own, source.token);
      } else {
        source.step(process, entry, frame -> Optional.of(new Exit(own, "")));
      }
    }

    @Override
    public boolean run(Frame frame) {
      throw source.notAtomic();
    }
  }

  /** An {@code if}. A test that is {@code fixed} reads no variable, and takes no step. */
  record Branch(Source source, Value test, boolean fixed, Statement then, Statement otherwise)
      implements Statement {
    @Override
    public void lay(Automaton process, Point entry, Point exit) {
      if (fixed) {
        (test.holds(process.frame) ? then : otherwise).lay(process, entry, exit);
        return;
      }
      Exit yes = new Exit(new Point(), "yes");
      Exit no = new Exit(new Point(), "no");
      source.step(process, entry, frame -> Optional.of(test.holds(frame) ? yes : no));
      then.lay(process, yes.target(), exit);
      otherwise.lay(process, no.target(), exit);
    }

    @Override
    public boolean run(Frame frame) {
      return (test.holds(frame) ? then : otherwise).run(frame);
    }
  }

  /** An {@code either}, which takes a step to choose. */
  record Choice(Source source, List<Statement> branches) implements Statement {
    @Override
    public void lay(Automaton process, Point entry, Point exit) {
      List<Exit> exits =
          IntStream.rangeClosed(1, branches.size())
              .mapToObj(i -> new Exit(new Point(), "branch " + i))
              .toList();
      source.step(
          process, entry, frame -> Optional.of(exits.get((int) frame.choose(exits.size()))));
      IntStream.range(0, exits.size())
          .forEach(i -> branches.get(i).lay(process, exits.get(i).target(), exit));
    }

    @Override
    public boolean run(Frame frame) {
      return branches.get((int) frame.choose(branches.size())).run(frame);
    }
  }

  /** A {@code loop}; a {@code while} is one whose body is a branch. */
  record Loop(Source source, Statement body) implements Statement {
    @Override
    public void lay(Automaton process, Point entry, Point exit) {
      process.breaks.push(exit);
      body.lay(process, entry, entry);
      process.breaks.pop();
    }

    @Override
    public boolean run(Frame frame) {
      throw source.notAtomic();
    }
  }

  /** Leaves the innermost loop. */
  record Break(Source source) implements Statement {
    @Override
    public void lay(Automaton process, Point entry, Point exit) {
      if (process.breaks.isEmpty()) {
        throw new Frame.Failure(source.token, "there is no loop or while to break");
      }
      entry.join(process.breaks.element(), source.token);
    }

    @Override
    public boolean run(Frame frame) {
      throw source.notAtomic();
    }
  }

  /** Stays for any time, perhaps for ever, even under fairness. */
  record Rest(Source source) implements Statement {
    @Override
    public void lay(Automaton process, Point entry, Point exit) {
      source.step(
          process,
          entry,
          frame ->
              Optional.of(
                  frame.choose(2) == 0 ? new Exit(exit, "goes on") : new Exit(entry, "stays")));
    }

    @Override
    public boolean run(Frame frame) {
      throw source.notAtomic();
    }
  }
}
