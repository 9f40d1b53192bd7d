package org.semiflow.io.language;

import java.util.List;
import java.util.function.BooleanSupplier;

/** An integer expression. Truth values are 0 and 1. */
interface Value {
  long of(Frame frame);

  default boolean holds(Frame frame) {
    return of(frame) != 0;
  }

  /** An index, and the values that it runs through. */
  record Range(String name, int slot, Value first, Value last) {
    /** Does something for each value while that returns true, and tells whether it always did. */
    boolean all(Frame frame, BooleanSupplier body) {
      for (long end = last.of(frame), value = first.of(frame); value <= end; value++) {
        frame.bind(slot, value);
        if (!body.getAsBoolean()) {
          return false;
        }
      }
      return true;
    }

    /** Does something for each combination of values. */
    static void each(List<Range> ranges, Frame frame, Runnable body) {
      if (ranges.isEmpty()) {
        body.run();
        return;
      }
      List<Range> inner = ranges.subList(1, ranges.size());
      ranges
          .get(0)
          .all(
              frame,
              () -> {
                each(inner, frame, body);
                return true;
              });
    }

    /** Such as {@code _2_0}, for the present values. */
    static String suffix(List<Range> ranges, Frame frame) {
      StringBuilder suffix = new StringBuilder();
      ranges.forEach(range -> suffix.append('_').append(frame.indices[range.slot]));
      return suffix.toString();
    }
  }
}
