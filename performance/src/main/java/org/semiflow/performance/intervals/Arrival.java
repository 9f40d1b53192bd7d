package org.semiflow.performance.intervals;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.eclipse.collections.impl.list.mutable.primitive.IntArrayList;
import org.eclipse.collections.impl.list.mutable.primitive.LongArrayList;
import org.eclipse.collections.impl.map.mutable.primitive.IntIntHashMap;
import org.eclipse.collections.impl.map.mutable.primitive.IntLongHashMap;
import org.semiflow.net.Condition;
import org.semiflow.net.Effort;
import org.semiflow.statespace.StateGraph;

/**
 * The earliest and the latest time at which a run first meets a goal. Linear in the timed states
 * that lie before the goal.
 *
 * @param earliest empty if no run meets it
 * @param latest empty if some run never does
 */
public record Arrival(Optional<Run> earliest, Optional<Run> latest, int states) {
  /** Firings, each with its time. The goal holds after the last. */
  public record Run(int[] transitions, long[] times) {
    public long time() {
      return times.length == 0 ? 0 : times[times.length - 1];
    }
  }

  public static Arrival of(DiscreteTime time, Condition goal, Effort effort) {
    Paths paths = new Paths(time, time.graph(effort), goal);
    Optional<Run> earliest = paths.shortest();
    return new Arrival(
        earliest, earliest.isEmpty() ? earliest : paths.longest(), paths.graph.size());
  }

  private static final class Paths {
    final DiscreteTime time;
    final StateGraph graph;
    final IntPredicate goal;

    Paths(DiscreteTime time, StateGraph graph, Condition goal) {
      this.time = time;
      this.graph = graph;
      this.goal = graph.test(goal);
    }

    /** Everything that happens at one time is visited before the next tick. */
    Optional<Run> shortest() {
      IntIntHashMap parents = new IntIntHashMap();
      IntIntHashMap arrivals = new IntIntHashMap();
      Deque<int[]> pending = new ArrayDeque<>(List.of(new int[] {0, -1, -1}));
      while (!pending.isEmpty()) {
        int[] next = pending.remove();
        int state = next[0];
        if (parents.containsKey(state)) {
          continue;
        }
        parents.put(state, next[1]);
        arrivals.put(state, next[2]);
        if (goal.test(state)) {
          IntArrayList steps = new IntArrayList();
          for (int at = state; at != 0; at = parents.get(at)) {
            steps.add(arrivals.get(at));
          }
          return Optional.of(stamp(steps.reverseThis()));
        }
        int end = graph.endEdge(state);
        for (int edge = graph.firstEdge(state); edge < end; edge++) {
          int[] step = {graph.target(edge), state, graph.transition(edge)};
          if (step[2] == time.tick()) {
            pending.addLast(step);
          } else {
            pending.addFirst(step);
          }
        }
      }
      return Optional.empty();
    }

    /** Depth first. A cycle or a dead marking before the goal is a run that never meets it. */
    Optional<Run> longest() {
      IntLongHashMap left = new IntLongHashMap();
      IntIntHashMap worst = new IntIntHashMap();
      BitSet open = new BitSet();
      IntArrayList pending = IntArrayList.newListWith(0);
      while (pending.notEmpty()) {
        int state = pending.removeAtIndex(pending.size() - 1);
        if (state < 0) {
          open.clear(~state);
          int edge =
              IntStream.range(graph.firstEdge(~state), graph.endEdge(~state))
                  .boxed()
                  .max(Comparator.comparingLong(each -> after(each, left)))
                  .orElseThrow();
          worst.put(~state, edge);
          left.put(~state, after(edge, left));
        } else if (!left.containsKey(state) && !goal.test(state)) {
          if (open.get(state) || graph.firstEdge(state) == graph.endEdge(state)) {
            return Optional.empty();
          }
          open.set(state);
          pending.add(~state);
          IntStream.range(graph.firstEdge(state), graph.endEdge(state))
              .map(graph::target)
              .forEach(pending::add);
        }
      }
      IntArrayList steps = new IntArrayList();
      for (int at = 0; worst.containsKey(at); at = graph.target(worst.get(at))) {
        steps.add(graph.transition(worst.get(at)));
      }
      return Optional.of(stamp(steps));
    }

    long after(int edge, IntLongHashMap left) {
      return left.get(graph.target(edge)) + (graph.transition(edge) == time.tick() ? 1 : 0);
    }

    Run stamp(IntArrayList steps) {
      LongArrayList times = new LongArrayList();
      for (int i = 0; i < steps.size(); i++) {
        if (steps.get(i) != time.tick()) {
          times.add(i - times.size());
        }
      }
      return new Run(steps.reject(t -> t == time.tick()).toArray(), times.toArray());
    }
  }
}
