package org.semiflow.dataflow.schedule;

import org.semiflow.net.InputException;
import org.semiflow.net.Numerals;

/**
 * Transient failures, and what is done about them.
 *
 * @param rate the chance that a task, or a job, fails
 * @param ofJobs whether jobs fail as a whole
 * @param monitor over what the rate is estimated
 */
public record Failures(double rate, boolean ofJobs, Retry retry, Scope monitor) {
  public static final Failures NONE = new Failures(0, false, Retry.NOOP, Scope.OVERALL);

  /** What follows a failed job. */
  public enum Retry {
    /** The whole job again. */
    NOOP,
    /** Dynamic clustering: all its tasks, in jobs of the best size. */
    DC,
    /** Selective reclustering: its failed tasks, as one job. */
    SR,
    /** Dynamic reclustering: its failed tasks, in jobs of the best size. */
    DR
  }

  /** Which attempts an estimate of the rate counts. */
  public enum Scope {
    OVERALL,
    LEVEL,
    MACHINE
  }

  public Failures {
    InputException.require(
        rate >= 0 && rate < 1,
        "a failure rate must be from 0 to below 1; at "
            + Numerals.real(rate)
            + " no job would ever succeed");
  }

  /** The expected time for one task on one machine, in jobs of some size with an overhead each. */
  public static double timeForATask(double size, double runtime, double overhead, double rate) {
    return (size * runtime + overhead) / (size * Math.pow(1 - rate, size));
  }

  /** The real size that minimises it. The published formula lacks the runtime under the root. */
  public static double idealSize(double runtime, double overhead, double rate) {
    return (Math.sqrt(overhead * overhead - 4 * overhead * runtime / Math.log1p(-rate)) - overhead)
        / (2 * runtime);
  }

  /** The better of the whole numbers around that; in a tie, the larger. */
  public static int bestSize(double runtime, double overhead, double rate) {
    int below = (int) Math.max(1, Math.min(1e9, idealSize(runtime, overhead, rate)));
    return timeForATask(below + 1, runtime, overhead, rate)
            <= timeForATask(below, runtime, overhead, rate) * (1 + 1e-12)
        ? below + 1
        : Math.max(1, below);
  }
}
