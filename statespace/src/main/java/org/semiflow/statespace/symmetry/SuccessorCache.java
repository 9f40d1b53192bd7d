package org.semiflow.statespace.symmetry;

import java.util.Arrays;
import java.util.List;
import org.semiflow.net.Net;
import org.semiflow.net.SparseVector;

/**
 * Remembers the representatives of one marking's successors by their effects, up to swaps of blocks
 * that hold the same tokens. Of a thousand idle clients, only one then needs sorting when it moves.
 */
final class SuccessorCache {
  private static final int SLOTS = 64;
  private static final int LONGEST_EFFECT = 32;

  private final Net net;
  private final int words;
  private final List<int[][]> factors;

  // The blocks of all factors in one list, and each place's block, or -1, and position in it.
  private final int[][] blocks;
  private final int[] blockOf;
  private final int[] columnOf;

  /** The first block of each block's run of equal ones. */
  private final int[] runOf;

  // While an effect is rewritten: the blocks taken from each run, and the stand-in of each block.
  private final int[] taken;
  private final int[] standIn;

  private final long[] key = new long[2 * LONGEST_EFFECT];
  private final long[][] keys = new long[SLOTS][key.length];
  private final int[] lengths = new int[SLOTS];
  private final long[] results;
  private int length;
  private int slot;

  SuccessorCache(Net net, List<int[][]> factors, int words) {
    this.net = net;
    this.factors = factors;
    this.words = words;
    blocks = factors.stream().flatMap(Arrays::stream).toArray(int[][]::new);
    blockOf = new int[net.placeCount()];
    columnOf = new int[net.placeCount()];
    Arrays.fill(blockOf, -1);
    for (int block = 0; block < blocks.length; block++) {
      for (int column = 0; column < blocks[block].length; column++) {
        blockOf[blocks[block][column]] = block;
        columnOf[blocks[block][column]] = column;
      }
    }
    runOf = new int[blocks.length];
    taken = new int[blocks.length];
    standIn = new int[blocks.length];
    Arrays.fill(standIn, -1);
    results = new long[SLOTS * words];
  }

  /** Forgets everything, and turns to the successors of another marking. */
  void reset(long[] marking) {
    Arrays.fill(lengths, -1);
    int block = 0;
    for (int[][] factor : factors) {
      for (int i = 0; i < factor.length; i++, block++) {
        boolean equal = i > 0;
        for (int column = 0; equal && column < factor[i].length; column++) {
          equal = marking[factor[i][column]] == marking[factor[i - 1][column]];
        }
        runOf[block] = equal ? runOf[block - 1] : block;
      }
    }
  }

  /** Writes a transition's successor if it is known. If not, {@link #remember} may follow. */
  boolean recall(int transition, long[] into, int to) {
    SparseVector effect = net.effect(transition);
    if (effect.size() > LONGEST_EFFECT || !net.resets(transition).isZero()) {
      length = -1;
      return false;
    }
    rewrite(effect);
    boolean known = lengths[slot] == length && Arrays.equals(key, 0, length, keys[slot], 0, length);
    if (known) {
      System.arraycopy(results, slot * words, into, to, words);
    }
    return known;
  }

  void remember(long[] packed, int at) {
    if (length >= 0) {
      lengths[slot] = length;
      System.arraycopy(key, 0, keys[slot], 0, length);
      System.arraycopy(packed, at, results, slot * words, words);
    }
  }

  /** The key is the effect with the blocks that it touches moved to the fronts of their runs. */
  private void rewrite(SparseVector effect) {
    long hash = 0;
    length = 0;
    for (int i = 0; i < effect.size(); i++) {
      int place = effect.index(i);
      int block = blockOf[place];
      if (block >= 0) {
        if (standIn[block] < 0) {
          standIn[block] = runOf[block] + taken[runOf[block]]++;
        }
        place = blocks[standIn[block]][columnOf[place]];
      }
      key[length++] = place;
      key[length++] = effect.value(i);
      hash = (hash + 31L * place + effect.value(i)) * 0x9E3779B97F4A7C15L;
    }
    slot = (int) (hash >>> 40) % SLOTS;
    for (int i = 0; i < effect.size(); i++) {
      int block = blockOf[effect.index(i)];
      if (block >= 0) {
        standIn[block] = -1;
        taken[runOf[block]] = 0;
      }
    }
  }
}
