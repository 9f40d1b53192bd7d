package org.semiflow.statespace.stubborn;

import java.util.BitSet;
import org.semiflow.statespace.packed.Layout;
import org.semiflow.statespace.packed.Successors;

/**
 * Finds strong stubborn sets as components of the dependency graph (Valmari 1989): one that has an
 * enabled transition, and reaches no other such component, is closed. Of those that Tarjan's
 * algorithm meets early, it takes the one with the fewest enabled transitions and no sticky one.
 * Linear in the arcs. Vertices are transitions and, after them, groups.
 */
final class ComponentSelector extends Selector {
  /** The search for a better set may take this many times the work of finding the first. */
  private static final int PATIENCE = 3;

  // The position of a vertex whose component is complete, by whether it leads to anything enabled.
  private static final int BARREN = -1;
  private static final int FERTILE = -2;

  private final BitSet sticky;
  private final int transitions;
  private final int[] position;
  private final int[] open;
  private final int[] best;

  // The path: each vertex, how many of its successors are done, and what they reach.
  private final int[] path;
  private final int[] cursor;
  private final int[] lowest;
  private final boolean[] leaks;

  private int depth;
  private int openCount;
  private int bestCount;
  private boolean chosen;

  ComponentSelector(StubbornSets owner, Layout layout, Successors all, BitSet sticky) {
    super(owner, layout, all);
    this.sticky = sticky;
    transitions = seenTransition.length;
    position = new int[transitions + seenGroup.length];
    open = new int[position.length];
    best = new int[transitions];
    path = new int[2 * transitions + 1];
    cursor = new int[path.length];
    lowest = new int[path.length];
    leaks = new boolean[path.length];
  }

  @Override
  int reduce(int[] enabled, int count) {
    for (int i = 0; i < count; i++) {
      if (dependencies.conflicts[enabled[i]].length == 0 && !sticky.get(enabled[i])) {
        enabled[0] = enabled[i];
        return 1;
      }
    }
    bestCount = count;
    chosen = false;
    long start = work;
    long limit = Long.MAX_VALUE;
    for (int i = 0; i < count && bestCount > 1 && work < limit; i++) {
      if (!isSeen(enabled[i]) && !sticky.get(enabled[i])) {
        explore(enabled[i]);
        if (bestCount < count && limit == Long.MAX_VALUE) {
          limit = work + PATIENCE * (work - start);
        }
      }
    }
    if (chosen) {
      System.arraycopy(best, 0, enabled, 0, bestCount);
    }
    return bestCount;
  }

  private boolean isSeen(int vertex) {
    return (vertex < transitions ? seenTransition[vertex] : seenGroup[vertex - transitions])
        == stamp;
  }

  private void explore(int root) {
    depth = -1;
    openCount = 0;
    enter(root);
    while (depth >= 0 && bestCount > 1) {
      int next = successor(path[depth], cursor[depth]++);
      work++;
      if (next < 0) {
        leave();
      } else if (!isSeen(next)) {
        enter(next);
      } else if (position[next] >= 0) {
        lowest[depth] = Math.min(lowest[depth], position[next]);
      } else {
        leaks[depth] |= position[next] == FERTILE;
      }
    }
  }

  private int successor(int vertex, int index) {
    if (vertex >= transitions) {
      int[] members = dependencies.members[vertex - transitions];
      return index < members.length ? members[index] : -1;
    } else if (isEnabled(vertex)) {
      int[] groups = dependencies.conflicts[vertex];
      return index < groups.length ? transitions + groups[index] : -1;
    }
    return index == 0 ? transitions + scapegoat(vertex) : -1;
  }

  private void enter(int vertex) {
    if (vertex < transitions) {
      seenTransition[vertex] = stamp;
    } else {
      seenGroup[vertex - transitions] = stamp;
    }
    path[++depth] = vertex;
    cursor[depth] = 0;
    lowest[depth] = openCount;
    leaks[depth] = false;
    position[vertex] = openCount;
    open[openCount++] = vertex;
  }

  private void leave() {
    int first = position[path[depth]];
    boolean leaking = lowest[depth] == first ? close(first, leaks[depth]) : leaks[depth];
    if (--depth >= 0) {
      lowest[depth] = Math.min(lowest[depth], lowest[depth + 1]);
      leaks[depth] |= leaking;
    }
  }

  /** Completes a component, and tells whether it leads to an enabled transition. */
  private boolean close(int first, boolean leaking) {
    int count = 0;
    boolean usable = !leaking;
    for (int i = first; i < openCount; i++) {
      if (open[i] < transitions && isEnabled(open[i])) {
        count++;
        usable &= !sticky.get(open[i]);
      }
    }
    usable &= count > 0 && (count < bestCount || (count == bestCount && !chosen));
    chosen |= usable;
    bestCount = usable ? 0 : bestCount;
    boolean fertile = leaking || count > 0;
    // In the order of discovery, which sleep sets like: a transition comes before those that enable
    // its rivals.
    for (int i = first; i < openCount; i++) {
      int vertex = open[i];
      position[vertex] = fertile ? FERTILE : BARREN;
      if (usable && vertex < transitions && isEnabled(vertex)) {
        best[bestCount++] = vertex;
      }
    }
    openCount = first;
    return fertile;
  }
}
