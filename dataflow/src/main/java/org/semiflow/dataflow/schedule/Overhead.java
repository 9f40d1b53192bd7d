package org.semiflow.dataflow.schedule;

import java.util.Map;
import org.semiflow.performance.Delay;

/** The delays that a job meets beside its tasks' runtimes. */
public enum Overhead {
  /** From readiness to release. */
  ENGINE,
  /** From assignment to start; the machine is reserved. */
  QUEUE,
  /** Added to the runtime of a job when tasks are clustered. */
  CLUSTERING,
  /** From the finish until the engine learns of it; the machine is free. */
  POSTSCRIPT,
  /** Added to the time that the inputs take to arrive; the machine is busy. */
  TRANSFER;

  /**
   * How long an overhead is.
   *
   * @param weight multiplies the actual overhead
   * @param belief multiplies it again, in what a scheduler expects
   */
  public record Length(Delay usual, Map<Integer, Delay> byLevel, double weight, double belief) {
    public static final Length NONE = of(Delay.immediate());

    public static Length of(Delay delay) {
      return new Length(delay, Map.of(), 1, 1);
    }

    Delay at(int level) {
      return byLevel.isEmpty() ? usual : byLevel.getOrDefault(level, usual);
    }
  }
}
