package org.semiflow.performance.markov;

import java.util.Arrays;
import org.eclipse.collections.impl.list.mutable.primitive.DoubleArrayList;
import org.eclipse.collections.impl.list.mutable.primitive.IntArrayList;
import org.semiflow.structural.graph.Digraph;

/**
 * A continuous-time Markov chain: the edges of state s are {@code starts[s]} up to {@code starts[s
 * + 1]}.
 */
record Chain(int[] starts, int[] targets, double[] rates) implements Digraph {
  int size() {
    return starts.length - 1;
  }

  @Override
  public int firstEdge(int state) {
    return starts[state];
  }

  @Override
  public int endEdge(int state) {
    return starts[state + 1];
  }

  @Override
  public int target(int edge) {
    return targets[edge];
  }

  /** Collects the edges of one state after another. */
  static final class Builder {
    private final IntArrayList starts = IntArrayList.newListWith(0);
    private final IntArrayList targets = new IntArrayList();
    private final DoubleArrayList rates = new DoubleArrayList();

    void edge(int target, double rate) {
      targets.add(target);
      rates.add(rate);
    }

    void endState() {
      starts.add(targets.size());
    }

    Chain build() {
      return new Chain(starts.toArray(), targets.toArray(), rates.toArray());
    }
  }

  /** The total rate at which each state is left for another. */
  double[] exitRates() {
    double[] exits = new double[size()];
    for (int state = 0; state < exits.length; state++) {
      for (int edge = starts[state]; edge < starts[state + 1]; edge++) {
        exits[state] += targets[edge] == state ? 0 : rates[edge];
      }
    }
    return exits;
  }

  /**
   * The chain with its edges turned round and without loops. A state's edges ascend by their other
   * end.
   */
  Chain transposed() {
    int[] ends = new int[starts.length];
    for (int state = 0; state < size(); state++) {
      for (int edge = starts[state]; edge < starts[state + 1]; edge++) {
        ends[targets[edge]] += targets[edge] == state ? 0 : 1;
      }
    }
    Arrays.parallelPrefix(ends, Integer::sum);
    int[] sources = new int[ends[size()]];
    double[] weights = new double[sources.length];
    for (int state = size() - 1; state >= 0; state--) {
      for (int edge = starts[state]; edge < starts[state + 1]; edge++) {
        if (targets[edge] != state) {
          int at = --ends[targets[edge]];
          sources[at] = state;
          weights[at] = rates[edge];
        }
      }
    }
    return new Chain(ends, sources, weights);
  }
}
