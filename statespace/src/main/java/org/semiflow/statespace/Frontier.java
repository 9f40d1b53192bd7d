package org.semiflow.statespace;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.semiflow.net.Memory;
import org.semiflow.statespace.packed.Layout;

/**
 * The queue of a breadth-first search: this level and the next, in blocks that threads take whole.
 * It can also keep the trail, one word for each marking: its parent and the transition from there.
 */
final class Frontier {
  static final int TRANSITION_BITS = 24;
  private static final int BLOCK_LOG = 9;
  private static final int BLOCK_WORDS = 1 << 14;

  /** Markings that one thread found in a row. */
  static final class Block {
    long[] words;
    final long[] steps;
    int size;
    int expanded;
    int inspected;

    /** The trail's number for the first marking. */
    long firstNode;

    private Block(int capacity, int words, boolean trail) {
      this.words = new long[capacity * words];
      steps = new long[trail ? capacity : 0];
    }
  }

  private final boolean keepsTrail;
  private final int blockCapacity;
  private final List<long[]> trail = new ArrayList<>();
  private final Deque<Block> spare = new ArrayDeque<>();
  private Deque<Block> current = new ArrayDeque<>();
  private Deque<Block> next = new ArrayDeque<>();
  private int words;
  private long unchecked;

  Frontier(int words, boolean keepsTrail) {
    this.words = words;
    this.keepsTrail = keepsTrail;
    blockCapacity = Math.max(1, Math.min(1 << BLOCK_LOG, BLOCK_WORDS / words));
  }

  boolean keepsTrail() {
    return keepsTrail;
  }

  int blockCapacity() {
    return blockCapacity;
  }

  synchronized Block emptyBlock() {
    if (!spare.isEmpty()) {
      return spare.pop();
    }
    unchecked += (long) blockCapacity * (words + 1);
    return new Block(blockCapacity, words, keepsTrail);
  }

  /** Adds a block to the next level. */
  synchronized void add(Block block) {
    if (keepsTrail) {
      block.firstNode = (long) trail.size() << BLOCK_LOG;
      trail.add(Arrays.copyOf(block.steps, block.size));
      unchecked += block.size + 4;
    }
    next.add(block);
    if (unchecked > 1 << 17) {
      Memory.require(unchecked * Long.BYTES);
      unchecked = 0;
    }
  }

  /** Takes a block of this level, if one is left. */
  synchronized @Nullable Block take() {
    return current.poll();
  }

  /** Returns a block that was taken, to be finished later or reused. */
  synchronized void giveBack(Block block) {
    if (block.expanded < block.size) {
      current.push(block);
    } else {
      block.size = 0;
      block.expanded = 0;
      block.inspected = 0;
      spare.push(block);
    }
  }

  synchronized int blocksLeft() {
    return current.size();
  }

  /** Moves on to the next level, and tells whether it has markings. */
  synchronized boolean advance() {
    Deque<Block> emptied = current;
    current = next;
    next = emptied;
    return !current.isEmpty();
  }

  /** The trail's number for some marking that is waiting. */
  synchronized long someNode() {
    Block block = next.isEmpty() ? current.peekLast() : next.peekLast();
    return block == null ? 0 : block.firstNode + block.size - 1;
  }

  /** The transitions that lead to a marking. Node 0 is the initial one. */
  synchronized int[] path(long node) {
    int length = 0;
    for (long at = node; at != 0; at = step(at) >>> TRANSITION_BITS) {
      length++;
    }
    int[] path = new int[length];
    for (long at = node; at != 0; at = step(at) >>> TRANSITION_BITS) {
      path[--length] = (int) step(at) & ((1 << TRANSITION_BITS) - 1);
    }
    return path;
  }

  private long step(long node) {
    return trail.get((int) (node >>> BLOCK_LOG))[(int) node & ((1 << BLOCK_LOG) - 1)];
  }

  synchronized void repack(Layout narrow, Layout wide) {
    words = wide.words();
    spare.clear();
    for (Deque<Block> level : List.of(current, next)) {
      for (Block block : level) {
        long[] packed = new long[blockCapacity * words];
        for (int i = block.expanded; i < block.size; i++) {
          narrow.repack(block.words, i * narrow.words(), wide, packed, i * words, false);
        }
        block.words = packed;
      }
    }
  }
}
