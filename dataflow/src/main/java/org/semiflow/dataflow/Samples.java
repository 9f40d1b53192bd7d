package org.semiflow.dataflow;

import java.util.ArrayList;
import java.util.List;

/**
 * Evenly spaced samples of a series of any length, in bounded memory. When it is full, every other
 * sample goes.
 */
public final class Samples<T> {
  private static final int MOST = 10_000;

  private final List<T> kept = new ArrayList<>();
  private long seen;
  private long stride = 1;

  /** Counts one more point, and tells whether it should be {@linkplain #add added}. */
  public boolean wantsNext() {
    return (seen++ & (stride - 1)) == 0;
  }

  public void add(T sample) {
    kept.add(sample);
    if (kept.size() > MOST) {
      for (int i = 0; i <= MOST / 2; i++) {
        kept.set(i, kept.get(2 * i));
      }
      kept.subList(MOST / 2 + 1, kept.size()).clear();
      stride *= 2;
    }
  }

  public List<T> list() {
    return List.copyOf(kept);
  }
}
