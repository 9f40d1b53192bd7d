package org.semiflow.dataflow.rewrite;

import java.util.List;
import java.util.stream.Stream;

/** A value in a stream, and its time, which is NaN if it has none. */
public record Event(Object value, double time) {
  public static List<Event> untimed(Object... values) {
    return Stream.of(values).map(value -> new Event(value, Double.NaN)).toList();
  }

  Event with(Object other) {
    return new Event(other, time);
  }
}
