package org.semiflow.statespace.symbolic;

import java.util.Arrays;
import java.util.Map;
import org.semiflow.net.Effort;
import org.semiflow.net.SparseVector;

/**
 * Variables, and weighted sets of them that should lie close together. An order lists the variables
 * by position, and costs the weighted sum of the sets' spans.
 */
final class Hypergraph {
  private static final int FORCE_ROUNDS = 60;

  final int size;
  final int[][] edges;

  /** The edges at each variable. */
  final int[][] incident;

  final double[] weights;
  long pins;

  Hypergraph(int size, Map<SparseVector, Double> sets) {
    this.size = size;
    edges = new int[sets.size()][];
    weights = new double[sets.size()];
    int count = 0;
    for (Map.Entry<SparseVector, Double> set : sets.entrySet()) {
      edges[count] = set.getKey().support();
      weights[count++] = set.getValue();
      pins += set.getKey().size();
    }
    SparseVector[] columns =
        SparseVector.transpose(sets.keySet().toArray(new SparseVector[0]), size);
    incident = new int[size][];
    Arrays.setAll(incident, v -> columns[v].support());
  }

  static int[] inverse(int[] order) {
    int[] positions = new int[order.length];
    for (int i = 0; i < order.length; i++) {
      positions[order[i]] = i;
    }
    return positions;
  }

  /** The first and last position of each edge. */
  int[][] ends(int[] order) {
    int[] positions = inverse(order);
    int[][] ends = new int[2][edges.length];
    for (int e = 0; e < edges.length; e++) {
      ends[0][e] = size;
      for (int v : edges[e]) {
        ends[0][e] = Math.min(ends[0][e], positions[v]);
        ends[1][e] = Math.max(ends[1][e], positions[v]);
      }
    }
    return ends;
  }

  double cost(int[] order) {
    int[][] ends = ends(order);
    double cost = 0;
    for (int e = 0; e < edges.length; e++) {
      cost += weights[e] * (ends[1][e] - ends[0][e]);
    }
    return cost;
  }

  /** Whether the edges end lower, on average, than they would in the reverse order. */
  boolean endsLow(int[] order) {
    int[][] ends = ends(order);
    double excess = 0;
    for (int e = 0; e < edges.length; e++) {
      excess += weights[e] * (ends[1][e] + ends[0][e] - (size - 1));
    }
    return excess <= 0;
  }

  /**
   * Pulls each variable to the centre of its edges, repeatedly (Aloul, Markov and Sakallah 2003).
   */
  int[] force(int[] start, Effort effort) {
    int[] best = start;
    double least = cost(start);
    int[] order = start;
    for (int round = 0, idle = 0; round < FORCE_ROUNDS && idle < 4; round++) {
      effort.spend(pins + 8L * size);
      order = pulled(inverse(order));
      double cost = cost(order);
      idle = cost < 0.998 * least ? 0 : idle + 1;
      if (cost < least) {
        best = order;
        least = cost;
      }
    }
    return best;
  }

  private int[] pulled(int[] positions) {
    double[] centres = new double[edges.length];
    for (int e = 0; e < edges.length; e++) {
      for (int v : edges[e]) {
        centres[e] += positions[v];
      }
      centres[e] /= edges[e].length;
    }
    long[] keys = new long[size];
    for (int v = 0; v < size; v++) {
      double sum = 1e-6 * positions[v];
      double total = 1e-6;
      for (int e : incident[v]) {
        sum += weights[e] * centres[e];
        total += weights[e];
      }
      keys[v] = (long) (sum / total / size * Integer.MAX_VALUE) << 32 | v;
    }
    Arrays.sort(keys);
    int[] order = new int[size];
    Arrays.setAll(order, i -> (int) keys[i]);
    return order;
  }
}
