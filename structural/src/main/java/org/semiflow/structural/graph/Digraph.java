package org.semiflow.structural.graph;

import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A directed graph whose vertices and edges are numbered; it may grow as it is visited. */
public interface Digraph {
  int firstEdge(int vertex);

  int endEdge(int vertex);

  /** The vertex that an edge leads to. */
  int target(int edge);

  /** The graph with these successors for each vertex. */
  static Digraph of(int[][] successors) {
    int[] targets = Stream.of(successors).flatMapToInt(IntStream::of).toArray();
    int[] starts = new int[successors.length + 1];
    Arrays.setAll(
        starts, vertex -> vertex == 0 ? 0 : starts[vertex - 1] + successors[vertex - 1].length);
    return new Digraph() {
      @Override
      public int firstEdge(int vertex) {
        return starts[vertex];
      }

      @Override
      public int endEdge(int vertex) {
        return starts[vertex + 1];
      }

      @Override
      public int target(int edge) {
        return targets[edge];
      }
    };
  }
}
