package org.semiflow.logic.reach;

import java.util.Arrays;
import java.util.BitSet;
import org.semiflow.structural.graph.IntStack;

/**
 * States by a small key, least first, and among equals the newest. Each is added once, in order.
 */
final class BucketQueue {
  /** Keys below this are told apart exactly, and larger ones by their leading bits. */
  static final int EXACT = 1 << 14;

  private static final int MANTISSA_BITS = 10;

  private final IntStack below = new IntStack();
  private final BitSet filled = new BitSet();
  private int[] tops = new int[64];
  private int least;

  /** Adds the state whose number is that of the states added before. */
  void add(long key) {
    int dropped = Long.SIZE - Long.numberOfLeadingZeros(key) - MANTISSA_BITS;
    int bucket = (int) (key < EXACT ? key : EXACT + (dropped << MANTISSA_BITS) + (key >> dropped));
    if (bucket >= tops.length) {
      tops = Arrays.copyOf(tops, 2 * bucket);
    }
    below.push(filled.get(bucket) ? tops[bucket] : -1);
    tops[bucket] = below.size() - 1;
    filled.set(bucket);
    least = Math.min(least, bucket);
  }

  /** Takes a state out of a queue that is not empty. */
  int remove() {
    least = filled.nextSetBit(least);
    int state = tops[least];
    tops[least] = below.get(state);
    if (tops[least] < 0) {
      filled.clear(least);
    }
    return state;
  }
}
