package org.semiflow.io.language;

import java.util.List;

/**
 * The places or variables of one declaration. A variable is a place and its complement.
 *
 * @param first the number of its first place
 * @param owners the indices of the process whose own variable it is, which come before its own
 * @param lows the first value of each index
 * @param highs the last
 * @param least the least value of a variable
 * @param most its greatest, or -1 for places
 */
record Family(
    String name,
    int first,
    List<Value.Range> owners,
    long[] lows,
    long[] highs,
    long least,
    long most) {
  boolean isVariable() {
    return most >= 0;
  }

  /** One of its members, by expressions for the indices. */
  record Member(Tokens.Token token, Family family, List<Value> indices) {
    int place(Frame frame) {
      long offset = 0;
      for (int i = 0; i < indices.size(); i++) {
        long index = indices.get(i).of(frame);
        if (index < family.lows[i] || index > family.highs[i]) {
          throw new Frame.Failure(
              token,
              "the index "
                  + index
                  + " of "
                  + family.name
                  + " is outside "
                  + family.lows[i]
                  + ".."
                  + family.highs[i]);
        }
        offset = offset * (family.highs[i] - family.lows[i] + 1) + index - family.lows[i];
      }
      return family.first + (int) offset * (family.isVariable() ? 2 : 1);
    }

    Frame.Touch touch(Frame frame) {
      return frame.touch(family, place(frame));
    }
  }
}
