package org.semiflow.logic.ltl;

import org.semiflow.logic.Formula;
import org.semiflow.net.Effort;
import org.semiflow.net.Trace;
import org.semiflow.statespace.StateGraph;
import org.semiflow.structural.graph.Components;

/** Makes a counterexample fit for a person to read, with a bounded search. */
public final class Shortener {
  private static final int MAX_EDGES = 200_000;
  private static final int CLOSING_ROUNDS = 16;

  private Shortener() {}

  /**
   * A counterexample that is short, and a whole run if one is near. It is taken from the part of
   * the product nearest to the start; failing that, an open one is run on until it closes.
   */
  public static Counterexample shorten(
      Counterexample found,
      StateGraph graph,
      Automaton automaton,
      Fairness fairness,
      Effort effort) {
    Product product =
        new Product(graph, 0, automaton, new Valuation(automaton, graph::test, effort), effort);
    int near = 0;
    while (near < product.size() && product.endEdge(near) < MAX_EDGES) {
      near++;
    }
    FairCycles cycles = new FairCycles(product, fairness, effort);
    if (cycles.find(Components.range(near))) {
      Trace lasso = cycles.lasso(vertex -> true);
      boolean better = found.open() || lasso.steps().length < found.trace().steps().length;
      return better ? new Counterexample(lasso, false) : found;
    }
    return found.open() ? close(found, graph, fairness, effort) : found;
  }

  private static Counterexample close(
      Counterexample open, StateGraph graph, Fairness fairness, Effort effort) {
    int state = 0;
    for (int transition : open.trace().prefix()) {
      int edge = graph.firstEdge(state);
      while (edge < graph.endEdge(state) && graph.transition(edge) != transition) {
        edge++;
      }
      if (edge == graph.endEdge(state)) {
        return open;
      }
      state = graph.target(edge);
    }
    Automaton any = Automaton.of(Formula.TRUE, effort);
    ProductSearch search = new ProductSearch(graph, state, false, any, fairness, 0, effort);
    for (int round = 0; round < CLOSING_ROUNDS; round++) {
      if (search.round().isPresent()) {
        Trace rest = search.counterexample().orElseThrow().trace();
        int[] prefix = new Trace(open.trace().prefix(), rest.prefix()).steps();
        return new Counterexample(new Trace(prefix, rest.loop()), false);
      }
    }
    return open;
  }
}
