package org.semiflow.dataflow.qos;

/**
 * What a stage does with the values of each stream.
 *
 * @param window how many items make one result
 * @param threshold the least value that a filter keeps
 */
public record Operation(Kind kind, int window, double threshold) {
  /** Work that passes each item on, and can run only at its own stage. */
  public static final Operation OPAQUE = new Operation(Kind.OPAQUE, 1, 0);

  /** All but the first can run in transit. */
  public enum Kind {
    OPAQUE,
    FILTER,
    MIN,
    MAX,
    AVERAGE
  }

  boolean rejects(double value) {
    return kind == Kind.FILTER && value < threshold;
  }

  /** Joins two partial results. An average travels as a sum. */
  double combine(double one, double other) {
    return kind == Kind.MIN
        ? Math.min(one, other)
        : kind == Kind.MAX ? Math.max(one, other) : one + other;
  }

  double result(double combined, double items) {
    return kind == Kind.AVERAGE ? combined / items : combined;
  }
}
