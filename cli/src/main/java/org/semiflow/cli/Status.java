package org.semiflow.cli;

/** The exit statuses. */
final class Status {
  static final int DONE = 0;
  static final int VIOLATED = 1;
  static final int BAD_INPUT = 2;
  static final int UNKNOWN = 3;
  static final int INTERNAL_ERROR = 4;

  private Status() {}
}
