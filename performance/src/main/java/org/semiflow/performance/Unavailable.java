package org.semiflow.performance;

/** Ends an analysis whose assumptions fail or cannot be shown, or that does not converge. */
public final class Unavailable extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public Unavailable(String reason) {
    super(reason, null, false, false);
  }
}
