package org.semiflow.cli;

import java.io.IOException;

/** A subcommand, whose fields picocli has filled. */
interface Command {
  /** Does the work, and returns the exit {@link Status}. */
  int run(Console console) throws IOException;
}
