package org.semiflow.dataflow.schedule;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.eclipse.collections.impl.list.mutable.primitive.IntArrayList;

/** For each of some nodes, a list of numbers without repeats, all in one array. */
final class Adjacency {
  /** The list of node i runs from {@code starts[i]} to before {@code starts[i + 1]}. */
  final int[] starts;

  final int[] targets;

  /** From pairs; each list keeps their order. */
  Adjacency(int nodes, IntArrayList from, IntArrayList to) {
    starts = new int[nodes + 1];
    int[] all = new int[from.size()];
    int range = 0;
    for (int i = 0; i < all.length; i++) {
      starts[from.get(i)]++;
      range = Math.max(range, to.get(i) + 1);
    }
    for (int node = 0; node < nodes; node++) {
      starts[node + 1] += starts[node];
    }
    for (int i = all.length - 1; i >= 0; i--) {
      all[--starts[from.get(i)]] = to.get(i);
    }
    int[] seenAt = new int[range];
    int kept = 0;
    for (int node = 0, i = 0; node < nodes; node++) {
      starts[node] = kept;
      for (; i < starts[node + 1]; i++) {
        if (seenAt[all[i]] <= node) {
          seenAt[all[i]] = node + 1;
          all[kept++] = all[i];
        }
      }
    }
    starts[nodes] = kept;
    targets = Arrays.copyOf(all, kept);
  }

  /** For each key, the positions that have it. */
  static Adjacency grouping(int[] keys) {
    return new Adjacency(
        IntStream.of(keys).max().orElse(-1) + 1,
        IntArrayList.newListWith(keys),
        IntArrayList.newListWith(IntStream.range(0, keys.length).toArray()));
  }

  int size() {
    return starts.length - 1;
  }

  int count(int node) {
    return starts[node + 1] - starts[node];
  }

  int first(int node) {
    return targets[starts[node]];
  }

  IntStream of(int node) {
    return Arrays.stream(targets, starts[node], starts[node + 1]);
  }

  /** The heaviest path, where the lists hold parents and {@code order} has those first. */
  double longestPath(int[] order, IntToDoubleFunction weight) {
    double[] ends = new double[size()];
    double longest = 0;
    for (int node : order) {
      for (int edge = starts[node]; edge < starts[node + 1]; edge++) {
        ends[node] = Math.max(ends[node], ends[targets[edge]]);
      }
      ends[node] += weight.applyAsDouble(node);
      longest = Math.max(longest, ends[node]);
    }
    return longest;
  }
}
