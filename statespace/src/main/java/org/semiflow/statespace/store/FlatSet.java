package org.semiflow.statespace.store;

import java.io.Writer;
import java.util.function.Consumer;

/** Stores keys directly in a table. A batch touches all its slots first, so that misses overlap. */
final class FlatSet implements MarkingSet {
  private final WordTable table;

  FlatSet(int keyWords) {
    table = new WordTable(keyWords, false);
  }

  @Override
  public Writer writer() {
    return new Writer() {
      /** The slot of each marking, then a sum of the touched words, so that the reads are kept. */
      private long[] homes = new long[1];

      @Override
      public int addAll(long[] batch, int stride, int count, int[] fresh) {
        if (!table.reserve(count)) {
          return -1;
        }
        if (count >= homes.length) {
          homes = new long[2 * count];
        }
        long[] slots = homes;
        for (int i = 0; i < count; i++) {
          slots[i] = table.home(batch, i * stride);
        }
        long touched = 0;
        for (int i = 0; i < count; i++) {
          touched += table.touch(slots[i]);
        }
        slots[count] = touched;
        int added = 0;
        for (int i = 0; i < count; i++) {
          if (table.add(batch, i * stride, slots[i])) {
            fresh[added++] = i;
          }
        }
        table.release(count - added);
        return added;
      }
    };
  }

  @Override
  public void expect(long markings, Crew crew) {
    if (table.reserve(markings)) {
      table.release(markings);
    }
    table.grow(crew, 1);
  }

  @Override
  public void grow(Crew crew, int threads) {
    table.grow(crew, threads);
  }

  @Override
  public void drain(Consumer<long[]> action) {
    table.drain(action);
  }
}
