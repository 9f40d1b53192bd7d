package org.semiflow.statespace.packed;

/** Finds the transitions that have concession in a packed marking. */
interface Guards {
  /** Writes them into an array with room for all transitions, and returns their number. */
  int find(long[] packed, int at, int[] into);
}
