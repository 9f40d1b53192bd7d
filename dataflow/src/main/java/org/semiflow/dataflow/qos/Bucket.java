package org.semiflow.dataflow.qos;

import static org.semiflow.net.InputException.require;

/**
 * The parameters of a token bucket.
 *
 * @param rate tokens a second
 * @param buffer how many items may wait for a token
 * @param peak the most items a second that pass; may be infinite
 * @param clocked whether tokens come whole, and not as a steady flow
 */
public record Bucket(
    double rate, double depth, int buffer, double peak, boolean startsFull, boolean clocked) {
  public Bucket {
    require(rate > 0 && Double.isFinite(rate), "a bucket's rate must be above 0");
    require(depth >= 1 && Double.isFinite(depth), "a bucket's depth must be at least 1");
    require(buffer >= 1, "a bucket's buffer must hold an item");
    require(peak >= rate, "a bucket's peak must not be below its rate");
  }

  /** A full bucket with no peak limit, whose buffer is a hundred times its depth. */
  public static Bucket of(double rate, double depth) {
    return new Bucket(rate, depth, (int) (100 * depth), Double.POSITIVE_INFINITY, true, false);
  }

  /** How long a full bucket sustains its peak. */
  public double burstSeconds() {
    return depth / (peak - rate);
  }

  /** How many items pass meanwhile. */
  public double burstItems() {
    return depth + rate * burstSeconds();
  }
}
