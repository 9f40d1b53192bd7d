package org.semiflow.io.language;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.semiflow.net.ArcKind;
import org.semiflow.net.InputException;
import org.semiflow.net.Legend;

/**
 * The control flow of one process: points, with a step at each. Each point that can be reached
 * becomes a place, and each case of its step a transition.
 */
final class Automaton {
  /** A point between statements. Points are joined where no step lies between them. */
  static final class Point {
    private Point same = this;
    private String label = "";
    private @Nullable Step step;
    private int place = -1;

    private Point root() {
      Point root = this;
      while (!root.same.equals(root)) {
        root.same = root.same.same;
        root = root.same;
      }
      return root;
    }

    boolean hasStep() {
      return step != null;
    }

    /** Makes this point, which has no step, the same as another. */
    void join(Point other, Tokens.Token where) {
      Point root = root();
      if (!root.equals(other.root())) {
        other.label(root.label, where);
        root.same = other.root();
      }
    }

    void label(String name, Tokens.Token where) {
      if (!name.isEmpty() && !root().label.isEmpty()) {
        throw new Frame.Failure(
            where,
            "'"
                + name
                + "' and '"
                + root().label
                + "' label the same point; put skip between them");
      }
      root().label += name;
    }
  }

  /** Where one case of a step leads, and what a trace adds to the statement's text. */
  record Exit(Point target, String remark) {}

  /** {@code action} gives nothing in a case in which the step must wait. */
  private record Step(
      int line, String text, long[] indices, Function<Frame, Optional<Exit>> action) {}

  private record Case(Exit exit, Map<Integer, Frame.Touch> touched, boolean failed) {}

  final Frame frame;

  /** Where {@code break} leads, innermost first. */
  final Deque<Point> breaks = new ArrayDeque<>();

  private final Assembly assembly;
  private final String name;
  private final Point failed = new Point();
  private final Map<String, Integer> names = new HashMap<>();
  private final Set<String> taken = new HashSet<>();
  private final Deque<Point> open = new ArrayDeque<>();
  private int steps;

  Automaton(Assembly assembly, String name) {
    this.assembly = assembly;
    this.name = name;
    frame = assembly.frame;
    failed.label = "failed";
  }

  void step(Point at, int line, String text, Function<Frame, Optional<Exit>> action) {
    assembly.requireRoom(++steps);
    at.root().step = new Step(line, text, frame.indices.clone(), action);
  }

  void compile(Statement body) {
    Point start = new Point();
    Point end = new Point();
    end.label = "done";
    body.lay(this, start, end);
    long[] indices = frame.indices;
    Map<Point, String> ids = new HashMap<>();
    for (place(start.root(), 1, ids); !open.isEmpty(); ) {
      Point point = open.remove();
      if (point.step != null) {
        emit(point, point.step, ids);
      }
    }
    frame.indices = indices;
    assembly.processes++;
    Optional.ofNullable(ids.get(end.root())).ifPresent(assembly.ends::add);
    Optional.ofNullable(ids.get(failed)).ifPresent(assembly.failures::add);
  }

  private int place(Point point, int tokens, Map<Point, String> ids) {
    if (point.place < 0) {
      String own =
          point.label.isEmpty() ? "line" + (point.step == null ? 0 : point.step.line) : point.label;
      int count = point.label.isEmpty() ? names.merge(own, 1, Integer::sum) : 1;
      String id = name + "." + own + (count > 1 ? "." + count : "");
      if (!taken.add(id)) {
        throw new InputException(
            "the process "
                + name
                + " has the label '"
                + own
                + "' twice; 'done' and 'failed' are its own");
      }
      ids.put(point, id);
      point.place = assembly.place(id, tokens, Legend.Role.CONTROL);
      open.add(point);
    }
    return point.place;
  }

  private void emit(Point from, Step step, Map<Point, String> ids) {
    List<Case> cases = new ArrayList<>();
    do {
      frame.indices = step.indices.clone();
      try {
        step.action
            .apply(frame)
            .ifPresent(
                exit -> cases.add(new Case(exit, new LinkedHashMap<>(frame.touched), false)));
      } catch (Frame.Failure failure) {
        cases.add(
            new Case(
                new Exit(failed, "FAILS: " + failure.getMessage()),
                new LinkedHashMap<>(frame.touched),
                true));
      }
      assembly.requireRoom(cases.size());
    } while (frame.nextCase());
    int[] transitions = assembly.action(Objects.requireNonNull(ids.get(from)), cases.size());
    for (int i = 0; i < transitions.length; i++) {
      int t = transitions[i];
      Case each = cases.get(i);
      assembly
          .legend
          .steps()
          .put(
              t,
              name
                  + ", line "
                  + step.line
                  + ": "
                  + step.text
                  + (each.exit.remark.isEmpty() ? "" : "\t" + each.exit.remark));
      assembly
          .net
          .arc(ArcKind.INPUT, from.place, t, 1)
          .arc(ArcKind.OUTPUT, place(each.exit.target.root(), 0, ids), t, 1);
      each.touched.forEach(
          (place, touch) -> {
            long before = touch.before + touch.extra;
            long after = each.failed ? before : touch.after;
            assembly.net.arc(ArcKind.INPUT, place, t, before).arc(ArcKind.OUTPUT, place, t, after);
            if (touch.family.isVariable()) {
              assembly
                  .net
                  .arc(ArcKind.INPUT, place + 1, t, touch.family.most() - before)
                  .arc(ArcKind.OUTPUT, place + 1, t, touch.family.most() - after);
            }
          });
    }
  }
}
