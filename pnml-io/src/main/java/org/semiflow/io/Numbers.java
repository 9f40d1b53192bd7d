package org.semiflow.io;

import java.math.BigDecimal;

/** Reads and writes the numbers in files. */
final class Numbers {
  private Numbers() {}

  /** A whole number from 0 to 2^63 - 1; {@code what} names it in a fault. */
  static long natural(String text, String what, int line) {
    long value = integer(text, what, line);
    if (value < 0) {
      throw new Fault(line, what + " is negative: " + text);
    }
    return value;
  }

  static long integer(String text, String what, int line) {
    try {
      return Long.parseLong(text.strip());
    } catch (NumberFormatException e) {
      String cause =
          text.strip().matches("[-+]?[0-9]+")
              ? " does not fit in 64 bits"
              : " is not a whole number";
      throw new Fault(line, what + cause + ": '" + text + "'");
    }
  }

  static int small(String text, String what, int line) {
    long value = integer(text, what, line);
    if (value != (int) value) {
      throw new Fault(line, what + " does not fit in 32 bits: " + text);
    }
    return (int) value;
  }

  static double real(String text, String what, int line) {
    double value = realOrNaN(text);
    if (Double.isNaN(value)) {
      throw new Fault(line, what + " is not a number: '" + text + "'");
    }
    return value;
  }

  /** A finite number, or NaN if the text is none. */
  static double realOrNaN(String text) {
    // Most coordinates are small whole numbers, for which the general parser is slow.
    int whole = text.isEmpty() || text.length() > 9 ? -1 : 0;
    for (int i = 0; whole >= 0 && i < text.length(); i++) {
      char digit = text.charAt(i);
      whole = digit >= '0' && digit <= '9' ? 10 * whole + (digit - '0') : -1;
    }
    if (whole >= 0) {
      return whole;
    }
    try {
      double value = Double.parseDouble(text);
      return Double.isFinite(value) ? value : Double.NaN;
    } catch (NumberFormatException e) {
      return Double.NaN;
    }
  }

  /** A finite number without an exponent or needless zeros. */
  static String format(double value) {
    return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
  }
}
