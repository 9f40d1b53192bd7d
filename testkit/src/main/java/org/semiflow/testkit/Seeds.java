package org.semiflow.testkit;

import java.util.function.LongConsumer;

/** Runs a property over consecutive seeds, and names the seed that breaks it. */
public final class Seeds {
  private Seeds() {}

  /**
   * Checks so many seeds from 0 on. {@code -Dsemiflow.seeds=N} asks for another count, and {@code
   * -Dsemiflow.firstSeed=N} for another start.
   */
  public static void forEach(int count, LongConsumer property) {
    long first = Long.getLong("semiflow.firstSeed", 0);
    long end = first + Long.getLong("semiflow.seeds", count);
    for (long seed = first; seed < end; seed++) {
      try {
        property.accept(seed);
      } catch (AssertionError | RuntimeException failure) {
        throw new AssertionError("seed " + seed + ": " + failure, failure);
      }
    }
  }
}
