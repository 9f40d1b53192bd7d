package org.semiflow.dataflow.qos;

/**
 * A stream and its service-level agreement. The agreed rate is that of its bucket.
 *
 * @param delay the most seconds from end to end; may be infinite
 * @param nodeDelay the most seconds in one node
 * @param extra how many resources a node may add for it
 * @param borrows whether it may use a node's free capacity
 */
public record Contract(
    String name,
    Traffic traffic,
    Bucket bucket,
    double delay,
    double nodeDelay,
    int extra,
    boolean borrows) {
  /** A stream with no limit on its delay, and no claim to more than its rate. */
  public static Contract of(String name, Traffic traffic, Bucket bucket) {
    return new Contract(
        name, traffic, bucket, Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY, 0, false);
  }
}
