package org.semiflow.dataflow.qos;

/** Watches a running pipeline. */
public interface Observer {
  Observer NONE = new Observer() {};

  /** Hears a step of an item of the gate's stream, in the gate's node. */
  default void step(Gate gate, Step step) {}

  /** Hears that an item has left the last node. */
  default void delivered(Contract stream, double value, double delay) {}
}
