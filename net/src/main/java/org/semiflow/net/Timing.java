package org.semiflow.net;

/** When an enabled transition fires. The firing rule of {@link Net} takes no account of it. */
public sealed interface Timing {
  /** Merlin's firing interval; {@code latest} may be infinite, and is then open. */
  record Interval(double earliest, boolean openBelow, double latest, boolean openAbove)
      implements Timing {
    public Interval {
      openAbove |= Double.isInfinite(latest);
      boolean point = earliest == latest && !openBelow && !openAbove;
      if (!(earliest >= 0 && (earliest < latest || point))) {
        throw new InputException(
            "no delay lies in the interval from " + earliest + " to " + latest);
      }
    }

    /** Whether the interval allows every delay, and so says nothing. */
    public boolean isUnconstrained() {
      return earliest == 0 && !openBelow && Double.isInfinite(latest);
    }
  }

  /** A fixed delay. */
  record Delay(double time) implements Timing {}

  /**
   * An exponential delay. The rate is kept as written: a number, or an expression of the tool that
   * saved it. Zero servers stands for infinitely many.
   */
  record Exponential(String rate, int servers) implements Timing {}

  /** No delay. The weight, kept as written, settles conflicts at random. */
  record Immediate(String weight) implements Timing {}

  /** Any other random delay, with its name, parameters and weight as written. */
  record Distribution(String name, String parameters, String weight) implements Timing {}
}
