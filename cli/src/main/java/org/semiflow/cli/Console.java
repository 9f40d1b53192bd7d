package org.semiflow.cli;

import java.io.InputStream;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;

/** The streams of one invocation, and its way to hear Ctrl-C. */
final class Console {
  final InputStream in;
  final PrintWriter out;
  final PrintWriter err;

  /** Whether standard error is a terminal, where progress is welcome. */
  final boolean interactive;

  /** When the invocation began, by {@link System#nanoTime}. */
  final long start;

  private volatile @Nullable Runnable onInterrupt;

  Console(InputStream in, PrintWriter out, PrintWriter err, boolean interactive, long start) {
    this.in = in;
    this.out = out;
    this.err = err;
    this.interactive = interactive;
    this.start = start;
  }

  /** Says how to make the running command print what it has and return. */
  void onInterrupt(Runnable action) {
    onInterrupt = action;
  }

  /** Asks the running command to wind up, and tells whether it will. */
  boolean interrupt() {
    Runnable action = onInterrupt;
    if (action != null) {
      action.run();
    }
    return action != null;
  }
}
