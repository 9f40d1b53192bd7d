package org.semiflow.logic.ctl;

import org.semiflow.structural.graph.IntTable;

/** The values of one formula, in half a byte for each state. */
final class Values {
  static final int FRESH = 0;
  static final int TRUE = 1;
  static final int FALSE = 2;

  /** Tried in this round of a search, and not settled. */
  static final int UNKNOWN = 4;

  /** Held by a search that is under way. */
  static final int OPEN = 8;

  private static final int SETTLED = 0x33333333;

  private final IntTable words = new IntTable();
  private int lowestUnsettled = Integer.MAX_VALUE;
  private int highestUnsettled;

  static int of(boolean value) {
    return value ? TRUE : FALSE;
  }

  static int not(int value) {
    return value == UNKNOWN ? UNKNOWN : TRUE + FALSE - value;
  }

  static int and(int a, int b) {
    return a == FALSE || b == TRUE ? a : b;
  }

  int get(int state) {
    return (words.get(state >>> 3) >>> (state << 2)) & 15;
  }

  void set(int state, int value) {
    int word = state >>> 3;
    words.set(word, (words.get(word) & ~(15 << (state << 2))) | (value << (state << 2)));
    if (value >= UNKNOWN) {
      lowestUnsettled = Math.min(lowestUnsettled, word);
      highestUnsettled = Math.max(highestUnsettled, word);
    }
  }

  /** Makes every state fresh that is neither true nor false. */
  void forgetUnsettled() {
    for (int word = lowestUnsettled; word <= highestUnsettled; word++) {
      if ((words.get(word) & ~SETTLED) != 0) {
        words.set(word, words.get(word) & SETTLED);
      }
    }
    lowestUnsettled = Integer.MAX_VALUE;
    highestUnsettled = 0;
  }
}
