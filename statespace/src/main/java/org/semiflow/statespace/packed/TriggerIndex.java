package org.semiflow.statespace.packed;

import java.util.BitSet;
import org.semiflow.net.Net;
import org.semiflow.net.SparseVector;

/**
 * Files each transition under its most selective input place, so that a marking costs what is
 * marked in it and not the size of the net.
 */
final class TriggerIndex implements Guards {
  private final Layout layout;
  private final long[][] tests;

  /** Transitions by place; the last row has those that no place triggers. */
  private final int[][] triggered;

  private final long[] triggerBits;

  TriggerIndex(Layout layout, long[][] tests, BitSet possible) {
    this.layout = layout;
    this.tests = tests;
    triggerBits = new long[layout.words()];

    SparseVector[] triggers = new SparseVector[tests.length];
    for (int t = 0; t < tests.length; t++) {
      triggers[t] = possible.get(t) ? SparseVector.of(trigger(t), 1) : SparseVector.ZERO;
    }
    int places = layout.net().placeCount();
    SparseVector[] byPlace = SparseVector.transpose(triggers, places + 1);
    triggered = new int[places + 1][];
    for (int place = 0; place <= places; place++) {
      triggered[place] = byPlace[place].support();
      if (place < places && triggered[place].length > 0) {
        int f = layout.fieldOf(place);

        triggerBits[layout.word(f)] |= layout.mask(f);
      }
    }
  }

  /** A place that is likely to be empty: unmarked at first, and needed by few transitions. */
  private int trigger(int t) {
    Net net = layout.net();
    int best = net.placeCount();
    long least = Long.MAX_VALUE;
    for (int place : net.needs(t).support()) {
      int f = layout.fieldOf(place);
      long score = net.needsAt(place).size() * (net.initialTokens(place) > 0 ? 8L : 1L);
      if (f >= 0 && (!layout.field(f).isUnit() || layout.code(place) != 0) && score < least) {
        least = score;
        best = place;
      }
    }
    return best;
  }

  @Override
  public int find(long[] packed, int at, int[] into) {
    int count = collect(triggered[triggered.length - 1], packed, at, into, 0);
    for (int w = 0; w < triggerBits.length; w++) {
      long marked = packed[at + w] & triggerBits[w];
      while (marked != 0) {
        int f = layout.fieldAt(w, Long.numberOfTrailingZeros(marked));
        Field field = layout.field(f);
        int member = field.isUnit() ? (int) layout.value(packed, at, f) - field.firstCode() : 0;
        count = collect(triggered[field.places()[member]], packed, at, into, count);
        marked &= ~layout.mask(f);
      }
    }
    return count;
  }

  private int collect(int[] candidates, long[] packed, int at, int[] into, int start) {
    int count = start;
    for (int t : candidates) {
      if (Cube.passes(tests[t], packed, at)) {
        into[count++] = t;
      }
    }
    return count;
  }
}
