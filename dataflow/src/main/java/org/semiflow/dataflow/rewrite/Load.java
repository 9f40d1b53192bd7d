package org.semiflow.dataflow.rewrite;

/**
 * How busy an operator is, and what it emits.
 *
 * @param utilisation its arrival rate over its service rate
 * @param rate the messages that it emits in a unit of time
 */
public record Load(double utilisation, double rate, Shape shape) {
  /** The bytes in a unit of time on its outgoing edge, with an overhead for each message. */
  public double bandwidth(double overhead) {
    return rate * (shape.bytes() + overhead);
  }

  /** The mean number of messages in an M/M/1 queue; infinite from a utilisation of 1 on. */
  public double population() {
    return utilisation < 1 ? utilisation / (1 - utilisation) : Double.POSITIVE_INFINITY;
  }

  /** The mean time that a message waits and is served, by Little's law. */
  public double response(double arrivalRate) {
    return utilisation == 0 ? 0 : population() / arrivalRate;
  }

  public double waiting(double arrivalRate) {
    return utilisation * response(arrivalRate);
  }
}
