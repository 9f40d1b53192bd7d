package org.semiflow.statespace.packed;

/**
 * The one interface between a net and a search. A marking is {@link Layout#words} words that start
 * at an offset in an array. Reductions wrap it; a wrapper belongs to one thread.
 */
public interface Successors {
  /**
   * Writes the transitions to fire into an array with room for all, and returns their number, which
   * is 0 only for a dead marking.
   */
  int select(long[] packed, int at, int[] into);

  /**
   * Writes the marking that a selected transition leads to.
   *
   * @throws Overflow if that marking does not fit the layout
   */
  void fire(long[] packed, int at, int transition, long[] into, int to);
}
