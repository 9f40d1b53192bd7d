package org.semiflow.statespace.packed;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.semiflow.net.Net;
import org.semiflow.net.SparseVector;

/**
 * Looks up, for each few bits of a marking, the set of transitions that those bits allow, and
 * intersects the sets. There is no branch to mispredict, but the cost is the number of chunks times
 * the words of a set, so this suits nets of up to a few hundred transitions.
 */
final class GuardTables implements Guards {
  private static final int CHUNK_BITS = 9;
  private static final int MOST_LOOKUPS = 400;

  private final int setWords;
  private final long[] possible;

  /** For each chunk: its word, shift, mask, and where its sets start in the table. */
  private final int[] chunks;

  private final long[] table;

  /** Tests on fields too wide for a chunk, and the set of transitions that have any. */
  private final long[][] leftOver;

  private final long[] hasLeftOver;

  private GuardTables(Layout layout, BitSet possible, List<List<Integer>> groups) {
    Net net = layout.net();
    setWords = setWords(net);
    this.possible = Arrays.copyOf(possible.toLongArray(), setWords);
    chunks = new int[4 * groups.size()];
    int size = 0;
    for (int c = 0; c < groups.size(); c++) {
      int first = groups.get(c).get(0);
      int last = groups.get(c).get(groups.get(c).size() - 1);
      int values = 1 << (layout.shift(last) + layout.field(last).width() - layout.shift(first));
      System.arraycopy(
          new int[] {layout.word(first), layout.shift(first), values - 1, size},
          0,
          chunks,
          4 * c,
          4);
      size += values * setWords;
    }
    table = new long[size];
    Arrays.fill(table, -1);
    for (int c = 0; c < groups.size(); c++) {
      for (int f : groups.get(c)) {
        forbid(layout, f, 4 * c);
      }
    }
    leftOver = new long[net.transitionCount()][];
    hasLeftOver = new long[setWords];
    for (int t = 0; t < leftOver.length; t++) {
      leftOver[t] = Cube.guard(layout, t, place -> isWide(layout, layout.fieldOf(place))).tests();
      hasLeftOver[t / Long.SIZE] |= leftOver[t].length > 0 ? 1L << t : 0;
    }
  }

  /** The tables, if the net is small enough for them to pay. */
  static Optional<Guards> of(Layout layout, BitSet possible) {
    List<List<Integer>> groups = new ArrayList<>();
    Map<Integer, List<Integer>> open = new HashMap<>();
    for (int f = 0; f < layout.fieldCount(); f++) {
      if (!isWide(layout, f)) {
        List<Integer> group = open.get(layout.word(f));
        if (group == null
            || layout.shift(f) + layout.field(f).width() - layout.shift(group.get(0))
                > CHUNK_BITS) {
          group = new ArrayList<>();
          groups.add(group);
          open.put(layout.word(f), group);
        }
        group.add(f);
      }
    }
    return (long) groups.size() * setWords(layout.net()) > MOST_LOOKUPS
        ? Optional.empty()
        : Optional.of(new GuardTables(layout, possible, groups));
  }

  /** One word, or else a multiple of the four that are intersected at a time. */
  private static int setWords(Net net) {
    return net.transitionCount() <= Long.SIZE ? 1 : (net.transitionCount() + 255) / 256 * 4;
  }

  private static boolean isWide(Layout layout, int f) {
    return f >= 0 && layout.field(f).width() > CHUNK_BITS;
  }

  /** Takes out of a chunk's sets the transitions that one of its fields blocks. */
  private void forbid(Layout layout, int f, int chunk) {
    Field field = layout.field(f);
    long[] blocked = new long[(int) (field.maximum() + 1) * setWords];
    for (int place : field.places()) {
      SparseVector needs = layout.net().needsAt(place);
      SparseVector limits = layout.net().limitsAt(place);
      for (int value = 0; value <= field.maximum(); value++) {
        long tokens = field.isUnit() ? (value == layout.code(place) ? 1 : 0) : value;
        for (int i = 0; i < needs.size(); i++) {
          blocked[value * setWords + needs.index(i) / Long.SIZE] |=
              tokens < needs.value(i) ? 1L << needs.index(i) : 0;
        }
        for (int i = 0; i < limits.size(); i++) {
          blocked[value * setWords + limits.index(i) / Long.SIZE] |=
              tokens >= limits.value(i) ? 1L << limits.index(i) : 0;
        }
      }
    }
    for (int bits = 0; bits <= chunks[chunk + 2]; bits++) {
      int value = (bits >>> (layout.shift(f) - chunks[chunk + 1])) & (int) field.maximum();
      for (int w = 0; w < setWords; w++) {
        table[chunks[chunk + 3] + bits * setWords + w] &= ~blocked[value * setWords + w];
      }
    }
  }

  @Override
  public int find(long[] packed, int at, int[] into) {
    if (setWords == 1) {
      long set = possible[0];
      for (int c = 0; c < chunks.length; c += 4) {
        set &= table[row(packed, at, c)];
      }
      return list(0, set, packed, at, into, 0);
    }
    int count = 0;
    for (int w = 0; w < setWords; w += 4) {
      long first = possible[w];
      long second = possible[w + 1];
      long third = possible[w + 2];
      long fourth = possible[w + 3];
      for (int c = 0; c < chunks.length; c += 4) {
        int row = row(packed, at, c) + w;
        fourth &= table[row + 3];
        first &= table[row];
        second &= table[row + 1];
        third &= table[row + 2];
      }
      count = list(w, first, packed, at, into, count);
      count = list(w + 1, second, packed, at, into, count);
      count = list(w + 2, third, packed, at, into, count);
      count = list(w + 3, fourth, packed, at, into, count);
    }
    return count;
  }

  private int row(long[] packed, int at, int chunk) {
    int bits = (int) (packed[at + chunks[chunk]] >>> chunks[chunk + 1]) & chunks[chunk + 2];
    return chunks[chunk + 3] + bits * setWords;
  }

  /** Appends the members of one word of a set that pass their other tests too. */
  private int list(int word, long allowed, long[] packed, int at, int[] into, int start) {
    int base = Long.SIZE * word;
    long set = allowed;
    for (long doubtful = set & hasLeftOver[word]; doubtful != 0; doubtful &= doubtful - 1) {
      if (!Cube.passes(leftOver[base + Long.numberOfTrailingZeros(doubtful)], packed, at)) {
        set ^= Long.lowestOneBit(doubtful);
      }
    }
    int end = start + Long.bitCount(set);
    int count = start;
    if (start + 2 <= into.length) {
      // Most words have few members, and writing too many costs less than a mispredicted branch.
      into[count++] = base + Long.numberOfTrailingZeros(set);
      set &= set - 1;
      into[count++] = base + Long.numberOfTrailingZeros(set);
      set &= set - 1;
    }
    for (; set != 0; set &= set - 1) {
      into[count++] = base + Long.numberOfTrailingZeros(set);
    }
    return end;
  }
}
