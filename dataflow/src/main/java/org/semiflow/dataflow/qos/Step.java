package org.semiflow.dataflow.qos;

/** What can happen to an item in a node. */
public enum Step {
  ARRIVE,
  /** It finds the bucket's buffer full. */
  OVERFLOW,
  ADMIT,
  START,
  FINISH,
  /** It was processed in transit, and needs no resource. */
  SKIP,
  /** A filter or a window takes it. */
  ABSORB,
  /** It leaves a node that has no transfer service. */
  PASS,
  STORE,
  /** It enters the memory, whose oldest item moves to disk. */
  SPILL,
  /** The transfer service has no room for it. */
  LOSE,
  SEND_FROM_DISK,
  SEND_FROM_MEMORY,
  SENT,
  /** In-transit processing absorbs it. */
  THIN_DISK,
  THIN_MEMORY
}
