package org.semiflow.testkit;

import java.util.function.LongConsumer;

/** Runs a property over consecutive seeds, and names the seed that breaks it. */
public final class Seeds {
  private Seeds() {}

  /** Checks seeds 0 to {@code count - 1}; {@code -Dsemiflow.seeds=N} asks for another count. */
  public static void forEach(int count, LongConsumer property) {
    long end = Long.getLong("semiflow.seeds", count);
    for (long seed = 0; seed < end; seed++) {
      try {
        property.accept(seed);
      } catch (AssertionError | RuntimeException failure) {
        throw new AssertionError("seed " + seed + ": " + failure, failure);
      }
    }
  }
}
