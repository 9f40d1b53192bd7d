package org.semiflow.structural.symmetry;

import java.util.Arrays;

/** Union-find, by size and with path halving. */
final class DisjointSets {
  /** A parent, or for a root its size, negated. */
  private final int[] parents;

  DisjointSets(int size) {
    parents = new int[size];
    Arrays.fill(parents, -1);
  }

  int find(int element) {
    int at = element;
    while (parents[at] >= 0) {
      if (parents[parents[at]] >= 0) {
        parents[at] = parents[parents[at]];
      }
      at = parents[at];
    }
    return at;
  }

  int size(int element) {
    return -parents[find(element)];
  }

  void union(int a, int b) {
    int large = find(size(a) < size(b) ? b : a);
    int small = find(size(a) < size(b) ? a : b);
    if (large != small) {
      parents[large] += parents[small];
      parents[small] = large;
    }
  }
}
