package org.semiflow.net;

import java.math.BigInteger;

/** Numbers for readers. */
public final class Numerals {
  private Numerals() {}

  /** A number with its thousands separated, in any locale. */
  public static String number(BigInteger value) {
    StringBuilder digits = new StringBuilder(value.toString());
    for (int at = digits.length() - 3; at > (value.signum() < 0 ? 1 : 0); at -= 3) {
      digits.insert(at, ',');
    }
    return digits.toString();
  }

  /** Such as "1 step" or "1,200 steps". */
  public static String count(long count, String noun) {
    return count(BigInteger.valueOf(count), noun);
  }

  public static String count(BigInteger count, String noun) {
    return number(count) + " " + noun + (count.equals(BigInteger.ONE) ? "" : "s");
  }
}
