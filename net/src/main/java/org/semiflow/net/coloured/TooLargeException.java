package org.semiflow.net.coloured;

/** Says that a coloured net, though well formed, passes a stated limit of size. */
public final class TooLargeException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  TooLargeException(String cause) {
    super(cause);
  }
}
