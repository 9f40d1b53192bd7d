package org.semiflow.statespace.symbolic;

import java.util.BitSet;
import org.semiflow.net.Memory;

/** Remembers results by two nodes and a tag. A new entry overwrites the one in its slot. */
final class Cache {
  static final int ABSENT = -1;
  private static final int STRIDE = 4;
  private static final int LONGEST = 1 << 27;

  private int[] slots = new int[STRIDE << 10];
  private int writes;

  /** The first node is never {@link Forest#EMPTY}. */
  int get(int first, int second, int tag) {
    int[] table = slots;
    int at = slot(first, second, tag) & (table.length - STRIDE);
    return table[at] == first && table[at + 1] == second && table[at + 2] == tag
        ? table[at + 3]
        : ABSENT;
  }

  int put(int first, int second, int tag, int result) {
    if (++writes > slots.length / STRIDE / 2) {
      grow();
    }
    int[] table = slots;
    int at = slot(first, second, tag) & (table.length - STRIDE);
    table[at] = first;
    table[at + 1] = second;
    table[at + 2] = tag;
    table[at + 3] = result;
    return result;
  }

  /** Forgets the entries that mention other nodes. */
  void retain(BitSet live) {
    for (int at = 0; at < slots.length; at += STRIDE) {
      if (!live.get(slots[at]) || !live.get(slots[at + 1]) || !live.get(slots[at + 3])) {
        slots[at] = Forest.EMPTY;
      }
    }
  }

  private void grow() {
    int[] old = slots;
    if (old.length == LONGEST || 32L * old.length > Memory.available()) {
      writes = 0;
      return;
    }
    slots = new int[2 * old.length];
    for (int from = 0; from < old.length; from += STRIDE) {
      if (old[from] != Forest.EMPTY) {
        int at = slot(old[from], old[from + 1], old[from + 2]) & (slots.length - STRIDE);
        System.arraycopy(old, from, slots, at, STRIDE);
      }
    }
  }

  private static int slot(int first, int second, int tag) {
    long mixed =
        first * 0x9E3779B97F4A7C15L + second * 0xC2B2AE3D27D4EB4FL + tag * 0xD6E8FEB86659FD93L;
    return (int) (mixed >>> 32);
  }
}
