package org.semiflow.io;

import org.semiflow.net.InputException;

/** A fault in the text being read. {@link NetFiles} adds the name of the file. */
final class Fault extends RuntimeException {
  private static final long serialVersionUID = 1L;

  final int line;

  Fault(int line, String cause) {
    super(cause);
    this.line = line;
  }

  /** Places a fault that the net model found. */
  Fault(int line, InputException cause) {
    this(line, String.valueOf(cause.getMessage()));
  }
}
