package org.semiflow.dataflow.schedule;

/**
 * How released jobs are matched to machines. Ties go to the earliest job and the lowest machine.
 */
public enum Scheduler {
  /** In queue order, to the first idle machine. */
  FCFS,
  /** In queue order, to the idle machine that finishes the job soonest. */
  MCT,
  /** The shortest job first, to the fastest idle machine. */
  MINMIN,
  /** The longest job first, to the fastest idle machine. */
  MAXMIN,
  /** By a plan for the whole workflow, made in advance. */
  HEFT
}
