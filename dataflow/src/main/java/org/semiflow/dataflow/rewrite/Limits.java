package org.semiflow.dataflow.rewrite;

import org.semiflow.net.InputException;

/**
 * What a viable plan keeps to.
 *
 * @param nodeLoad the most that the utilisations in one node may add up to
 * @param bandwidth the most bytes in a unit of time that may leave a source's node
 * @param overhead the bytes that each message adds
 */
public record Limits(double nodeLoad, double bandwidth, double overhead) {
  public static final Limits DEFAULT = new Limits(3, Double.POSITIVE_INFINITY, 60);

  public Limits {
    InputException.require(
        overhead >= 0 && overhead < 1e100, "the overhead must be a finite number of bytes");
  }

  static boolean exceeds(double value, double limit) {
    return value > limit * (1 + 1e-9);
  }
}
