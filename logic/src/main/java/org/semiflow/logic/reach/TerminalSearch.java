package org.semiflow.logic.reach;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.SplittableRandom;
import org.semiflow.net.Effort;
import org.semiflow.net.Trace;
import org.semiflow.statespace.StateGraph;
import org.semiflow.structural.graph.IntStack;
import org.semiflow.structural.graph.IntTable;

/**
 * Finds the terminal components of a graph one at a time, on the fly, by a path-based depth-first
 * search (Gabow 2000) in a random order. The first needs no more of the graph than one descent.
 * Linear in the graph.
 */
public final class TerminalSearch {
  private static final int DONE = -1;

  private final StateGraph graph;
  private final Effort effort;
  private final int salt;

  /** For each state: 0 if it is new, done, or its place in the live stack from 1. */
  private final IntTable positions = new IntTable();

  private final IntStack live = new IntStack();
  private final IntStack path = new IntStack();
  private final IntStack taken = new IntStack();

  /** The position of each live component's root, and whether an edge leaves the component. */
  private final IntStack roots = new IntStack();

  private final BitSet leaks = new BitSet();

  /** The first state of the component that was just found, or -1. */
  private int found = -1;

  public TerminalSearch(StateGraph graph, long seed, Effort effort) {
    this.graph = graph;
    this.effort = effort;
    salt = new SplittableRandom(seed).nextInt();
    enter(0);
  }

  public boolean isFinished() {
    return path.isEmpty();
  }

  /**
   * Searches on, until it has a terminal component, has finished, or the effort has reached {@code
   * until}. It then stands at the component's first state.
   */
  public Optional<int[]> next(long until) {
    found = -1;
    while (!path.isEmpty() && effort.spent() < until) {
      int state = path.peek();
      effort.spend(3);
      if (taken.peek() < graph.endEdge(state) - graph.firstEdge(state)) {
        int index = taken.pop();
        taken.push(index + 1);
        follow(graph.target(edge(state, index)));
      } else {
        path.pop();
        taken.pop();
        if (roots.peek() == positions.get(state)) {
          boolean terminal = !leaks.get(roots.size());
          int[] states = close();
          if (terminal) {
            found = state;
            return Optional.of(states);
          }
        }
      }
    }
    return Optional.empty();
  }

  /** The edges of each state are taken from a random one on. */
  private int edge(int state, int index) {
    int first = graph.firstEdge(state);
    long start = ((state ^ salt) * 0x9E3779B97F4A7C15L) >>> 33;
    return first + (int) ((start + index) % (graph.endEdge(state) - first));
  }

  private void enter(int state) {
    live.push(state);
    positions.set(state, live.size());
    path.push(state);
    taken.push(0);
    roots.push(live.size());
    leaks.clear(roots.size());
  }

  private void follow(int state) {
    int position = positions.get(state);
    if (position == 0) {
      enter(state);
      return;
    }
    boolean leaking = position == DONE;
    while (position != DONE && roots.peek() > position) {
      leaking |= leaks.get(roots.size());
      roots.pop();
    }
    if (leaking) {
      leaks.set(roots.size());
    }
  }

  private int[] close() {
    int first = roots.pop() - 1;
    int[] states = live.from(first);
    live.truncate(first);
    for (int state : states) {
      positions.set(state, DONE);
    }
    leaks.set(roots.size());
    return states;
  }

  /** The state at which the search stands. */
  public int state() {
    return found >= 0 ? found : path.peek();
  }

  /** The transitions that lead to {@link #state}. */
  public Trace path() {
    int[] steps = new int[found >= 0 ? path.size() : path.size() - 1];
    Arrays.setAll(steps, i -> graph.transition(edge(path.get(i), taken.get(i) - 1)));
    return Trace.of(steps);
  }
}
