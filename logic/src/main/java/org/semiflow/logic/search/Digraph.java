package org.semiflow.logic.search;

import org.semiflow.statespace.StateGraph;

/** A directed graph whose vertices and edges are numbered; it may grow as it is visited. */
public interface Digraph {
  int firstEdge(int vertex);

  int endEdge(int vertex);

  int target(int edge);

  static Digraph of(StateGraph graph) {
    return new Digraph() {
      @Override
      public int firstEdge(int vertex) {
        return graph.firstEdge(vertex);
      }

      @Override
      public int endEdge(int vertex) {
        return graph.endEdge(vertex);
      }

      @Override
      public int target(int edge) {
        return graph.target(edge);
      }
    };
  }
}
