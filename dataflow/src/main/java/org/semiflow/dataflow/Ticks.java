package org.semiflow.dataflow;

/**
 * Simulated time in whole ticks, so that 0.1 + 0.2 and 0.3, or three thirds and 1, are the same
 * instant and a model's rules for ties apply.
 */
public record Ticks(double perSecond) {
  /** Divisible by 10,000 and by every number up to 16. */
  private static final double A_UNIT = 720_720_000;

  /** Ticks that resolve about a billionth of this time. */
  public static Ticks resolving(double seconds) {
    return new Ticks(
        A_UNIT * Math.pow(10, Math.max(-9, Math.min(15, -Math.floor(Math.log10(seconds))))));
  }

  public double of(double seconds) {
    return Math.rint(seconds * perSecond);
  }

  public double seconds(double ticks) {
    return ticks / perSecond;
  }
}
