package org.semiflow.statespace.symmetry;

import java.math.BigInteger;

/**
 * Sorts blocks of places that are freely permuted (Ip and Dill 1996). One firing leaves them nearly
 * sorted, so insertion is about linear in the places.
 */
final class BlockSorter implements Canonizer {
  private final int[][] blocks;
  private final int width;
  private final long[] tokens;
  private final int[] order;

  BlockSorter(int[][] blocks) {
    this.blocks = blocks;
    width = blocks[0].length;
    tokens = new long[blocks.length * width];
    order = new int[blocks.length];
  }

  @Override
  public long canonize(long[] marking) {
    load(marking);
    for (int block = 0; block < order.length; block++) {
      int at = block == 0 || compare(order[block - 1], block) <= 0 ? block : placeFor(block);
      System.arraycopy(order, at, order, at + 1, block - at);
      order[at] = block;
    }
    for (int block = 0; block < order.length; block++) {
      for (int i = 0; order[block] != block && i < width; i++) {
        marking[blocks[block][i]] = tokens[order[block] * width + i];
      }
    }
    return 2L * tokens.length;
  }

  /** The multinomial coefficient of the runs of equal blocks. */
  @Override
  public BigInteger orbitSize(long[] representative) {
    load(representative);
    BigInteger size = BigInteger.ONE;
    int run = 1;
    for (int block = 1; block < order.length; block++) {
      run = compare(block - 1, block) == 0 ? run + 1 : 1;
      if (run <= block) {
        size = size.multiply(BigInteger.valueOf(block + 1L)).divide(BigInteger.valueOf(run));
      }
    }
    return size;
  }

  private void load(long[] marking) {
    for (int block = 0; block < blocks.length; block++) {
      for (int i = 0; i < width; i++) {
        tokens[block * width + i] = marking[blocks[block][i]];
      }
    }
  }

  /** Where a block goes among the sorted ones before it, the last of which is greater. */
  private int placeFor(int block) {
    int low = 0;
    int high = block - 1;
    if (high > 0 && compare(order[high - 1], block) <= 0) {
      return high;
    }
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (compare(order[middle], block) <= 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private int compare(int a, int b) {
    for (int i = 0; i < width; i++) {
      if (tokens[a * width + i] != tokens[b * width + i]) {
        return Long.compare(tokens[a * width + i], tokens[b * width + i]);
      }
    }
    return 0;
  }
}
