package org.semiflow.statespace.packed;

import org.semiflow.net.Net;

/**
 * A run of bits in a packed marking. A counter holds the tokens of one place. A unit serves places
 * that share one token at most, and holds the code of the marked one.
 *
 * @param places the place of a counter, or those of a unit in order of code
 * @param firstCode the code of a unit's first place: 0 if it is never empty, else 1
 * @param bound the most tokens that the field is proved to hold, or {@code Net.UNLIMITED}
 * @param key false if invariants determine the field from the others
 */
record Field(int[] places, int firstCode, long bound, boolean key, int width) {
  /** The top bit of each word stays clear. Carries land there, and tables use it. */
  static final int WORD_BITS = 63;

  static Field counter(int place, long bound, boolean key, int width) {
    return new Field(new int[] {place}, 0, bound, key, Math.min(width, bits(bound)));
  }

  static Field unit(int[] places, boolean neverEmpty, boolean proved) {
    int firstCode = neverEmpty ? 0 : 1;
    return new Field(
        places, firstCode, proved ? 1 : Net.UNLIMITED, true, bits(places.length - 1L + firstCode));
  }

  static int bits(long value) {
    return Long.SIZE - Long.numberOfLeadingZeros(value);
  }

  boolean isUnit() {
    return places.length > 1;
  }

  long maximum() {
    return (1L << width) - 1;
  }

  /** Whether no reachable marking overflows the field. */
  boolean isProved() {
    return bound != Net.UNLIMITED && (isUnit() || bound <= maximum());
  }

  Field withWidth(int wanted) {
    return isUnit() ? this : counter(places[0], bound, key, wanted);
  }

  /** The field at its proved width, if it has one. */
  Field roomy() {
    return bound == Net.UNLIMITED ? this : withWidth(WORD_BITS);
  }
}
