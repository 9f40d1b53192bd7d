package org.semiflow.logic.search;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.semiflow.structural.graph.IntStack;

/** Orders the successors of one state for a depth-first search. */
public final class SuccessorOrder {
  private final SplittableRandom random;
  private long[] keys = new long[16];
  private int size;
  private long salt;
  private boolean steady;

  public SuccessorOrder(SplittableRandom random) {
    this.random = random;
  }

  /**
   * Chooses how ties are broken from now on: at random, or by a {@code steady} random ranking of
   * the transitions, which keeps to a few processes and so closes cycles soon.
   */
  public void reshuffle(boolean steady) {
    this.steady = steady;
    salt = random.nextLong();
    size = 0;
  }

  /** Offers an item below 2^31; those of lower rank, which is below 2^22, are to be tried first. */
  public void offer(int item, int rank, int transition) {
    if (size == keys.length) {
      keys = Arrays.copyOf(keys, 2 * size);
    }
    salt += steady ? 0 : 0x632BE59BD9B4E019L;
    long mixed = (salt + transition) * 0x9E3779B97F4A7C15L;
    long tie = ((mixed ^ (mixed >>> 29)) * 0xBF58476D1CE4E5B9L) >>> 54;
    keys[size++] = ((long) rank << 41) | (tie << 31) | item;
  }

  /** Pushes the items on offer, so that the best is on top. */
  public void drainTo(IntStack stack) {
    Arrays.sort(keys, 0, size);
    while (size > 0) {
      stack.push((int) keys[--size] & Integer.MAX_VALUE);
    }
  }

  public void clear() {
    size = 0;
  }
}
