package org.semiflow.net;

/** A fault in what a user supplied. The message gives the cause and, where known, the position. */
public final class InputException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public InputException(String cause) {
    super(cause);
  }

  /** A fault in a file; {@code line} counts from 1, and is 0 if the file as a whole is at fault. */
  public InputException(String file, int line, String cause) {
    super(file + (line > 0 ? ":" + line : "") + ": " + cause);
  }

  /** The same fault, placed in a file. */
  public InputException at(String file, int line) {
    return new InputException(file, line, String.valueOf(getMessage()));
  }
}
