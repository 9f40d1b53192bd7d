package org.semiflow.io.language;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.semiflow.net.InputException;
import org.semiflow.net.Odometer;

/**
 * What an expression sees: the values of indices and, within a step of a process, one case of that
 * step. There is a case for each value of each variable that is read, and each choice that is made.
 */
final class Frame {
  /** What a model does wrong, at a token. Within a step it makes the process fail. */
  static final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;
    final transient Tokens.Token token;

    Failure(Tokens.Token token, String cause) {
      super(cause, null, false, false);
      this.token = token;
    }
  }

  /** A variable or place that this case touches: the tokens that it takes, and those it puts. */
  static final class Touch {
    final Family family;
    final long before;
    long extra;
    long after;

    Touch(Family family, long tokens) {
      this.family = family;
      before = tokens;
      after = tokens;
    }
  }

  private static final long MOST_WORK = 50_000_000;

  long[] indices = new long[0];
  final Map<Integer, Touch> touched = new LinkedHashMap<>();
  private final Odometer cases = new Odometer();
  private long work;

  /** Counts a round of a loop, so that a model which would take too long is refused. */
  void spend() {
    InputException.require(
        ++work <= MOST_WORK, "the loops and cases of this model have over 50,000,000 rounds");
  }

  void bind(int slot, long value) {
    spend();
    if (slot >= indices.length) {
      indices = Arrays.copyOf(indices, slot + 4);
    }
    indices[slot] = value;
  }

  /** One of so many alternatives, from 0. */
  long choose(long alternatives) {
    return cases.choose((int) alternatives);
  }

  /** A variable is read when it is first touched, even if it is only written. */
  Touch touch(Family family, int place) {
    return touched.computeIfAbsent(
        place,
        absent ->
            new Touch(
                family,
                family.isVariable()
                    ? family.least() + choose(family.most() - family.least() + 1)
                    : 0));
  }

  /** Moves on to the next case, and tells whether there is one. */
  boolean nextCase() {
    spend();
    touched.clear();
    return cases.advance();
  }
}
