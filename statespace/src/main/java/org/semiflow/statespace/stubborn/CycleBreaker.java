package org.semiflow.statespace.stubborn;

import java.util.Arrays;
import java.util.BitSet;
import org.semiflow.net.Net;

/**
 * Chooses sticky transitions, of which every cycle of markings fires one (Kurshan, Levin, Minea,
 * Peled and Yenigün 1998). Expanding a marking fully wherever one of them fires is a cycle proviso
 * that does not depend on the order of the search.
 *
 * <p>A transition is on no cycle of the remaining ones if it moves a place that none of them moves
 * back. Such transitions are peeled off; when there is none, one is made sticky. Linear in the
 * arcs, but for sorting.
 */
final class CycleBreaker {
  private final Dependencies dependencies;
  private final BitSet removed = new BitSet();
  private final int[] remaining;
  private final int[] pending;
  private int size;

  private CycleBreaker(Dependencies dependencies) {
    this.dependencies = dependencies;
    remaining = new int[dependencies.members.length];
    Arrays.setAll(remaining, group -> dependencies.members[group].length);
    pending = new int[dependencies.net.transitionCount()];
  }

  /** The given transitions, and enough others to break every cycle. */
  static BitSet extend(Dependencies dependencies, BitSet given) {
    Net net = dependencies.net;
    CycleBreaker breaker = new CycleBreaker(dependencies);
    BitSet sticky = (BitSet) given.clone();
    long[] order = new long[net.transitionCount()];
    for (int t = 0; t < order.length; t++) {
      if (sticky.get(t) || !net.resets(t).isZero()) {
        sticky.set(t);
        breaker.remove(t);
      }
      // A transition with many rivals is seldom in a small set, so little is lost by choosing it.
      long rivals = 0;
      for (int group : dependencies.conflicts[t]) {
        rivals += dependencies.members[group].length;
      }
      order[t] = -Math.min(rivals, Integer.MAX_VALUE) << 32 | t;
    }
    for (int place = 0; place < net.placeCount(); place++) {
      breaker.peel(Dependencies.raisers(place));
      breaker.peel(Dependencies.lowerers(place));
    }
    Arrays.sort(order);
    for (long entry : order) {
      breaker.drain();
      if (!breaker.removed.get((int) entry)) {
        sticky.set((int) entry);
        breaker.remove((int) entry);
      }
    }
    return sticky;
  }

  private void remove(int transition) {
    if (!removed.get(transition)) {
      removed.set(transition);
      pending[size++] = transition;
    }
  }

  private void drain() {
    while (size > 0) {
      for (int group : dependencies.moves[pending[--size]]) {
        remaining[group]--;
        peel(group);
      }
    }
  }

  private void peel(int group) {
    if (remaining[group] == 0) {
      for (int t : dependencies.members[Dependencies.opposite(group)]) {
        remove(t);
      }
    }
  }
}
