package org.semiflow.logic.engine;

/** Ends an engine that has found its method unable to answer. The message tells the user why. */
public final class OutOfReach extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public OutOfReach(String reason) {
    super(reason, null, false, false);
  }
}
