package org.semiflow.io;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.semiflow.net.Timing;

/** Firing intervals in TINA's notation: {@code [1,2]}, {@code ]1,2[}, {@code [1,w[}. */
final class Intervals {
  private static final Pattern SYNTAX =
      Pattern.compile("([\\[\\]])\\s*([^,\\s]+)\\s*,\\s*([^,\\s]+)\\s*([\\[\\]])");

  private Intervals() {}

  static Timing.Interval parse(String text, int line) {
    Matcher parts = SYNTAX.matcher(text);
    if (!parts.matches()) {
      throw new Fault(line, "'" + text + "' is not an interval such as [1,2] or ]0,w[");
    }
    String latest = parts.group(3);
    return new Timing.Interval(
        Numbers.real(parts.group(2), "the bound of the interval", line),
        parts.group(1).equals("]"),
        latest.equals("w")
            ? Double.POSITIVE_INFINITY
            : Numbers.real(latest, "the bound of the interval", line),
        parts.group(4).equals("["));
  }

  static String format(Timing.Interval interval) {
    return (interval.openBelow() ? "]" : "[")
        + Numbers.format(interval.earliest())
        + ","
        + (Double.isInfinite(interval.latest()) ? "w" : Numbers.format(interval.latest()))
        + (interval.openAbove() ? "[" : "]");
  }
}
