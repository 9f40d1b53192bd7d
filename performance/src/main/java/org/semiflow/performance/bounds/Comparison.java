package org.semiflow.performance.bounds;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.semiflow.net.Effort;
import org.semiflow.net.Net;
import org.semiflow.net.Nodes;
import org.semiflow.net.Numerals;
import org.semiflow.performance.Delay;
import org.semiflow.performance.Measures;
import org.semiflow.performance.TimedNet;
import org.semiflow.performance.markov.StochasticNet;
import org.semiflow.performance.simulation.Experiment;
import org.semiflow.verifier.Options;

/** Bounds, held against a simulation and, where there is one of modest size, the Markov chain. */
public record Comparison(List<String> agreed, List<String> disagreements) {
  public static final Comparison NONE = new Comparison(List.of(), List.of());

  private static final long CHAIN_EFFORT = 500_000_000;

  /**
   * Many values are compared, and a run has an end, so a simulated one has to be far out to count.
   */
  private static final double CONFIDENCE = 1 - 1e-6;

  private static final double SIMULATED_TOLERANCE = 0.02;
  private static final double EXACT_TOLERANCE = 1e-6;

  public static Comparison of(
      TimedNet timed, Bounds bounds, Options options, Supplier<Effort> meters) {
    Comparison comparison = new Comparison(new ArrayList<>(), new ArrayList<>());
    Measures simulated =
        new Experiment(20, 0, -1, CONFIDENCE, options.seed())
            .averages(timed, options.threads(), meters)
            .measures();
    comparison.compare(
        "simulation", timed.net(), bounds.measures(), simulated, SIMULATED_TOLERANCE);
    if (IntStream.range(0, timed.net().transitionCount())
        .allMatch(t -> timed.isImmediate(t) || timed.delay(t) instanceof Delay.Exponential)) {
      meters
          .get()
          .attempt(
              CHAIN_EFFORT, effort -> new StochasticNet(timed, effort).steadyState().measures())
          .ifPresent(
              exact ->
                  comparison.compare(
                      "the Markov chain", timed.net(), bounds.measures(), exact, EXACT_TOLERANCE));
    }
    return comparison;
  }

  private void compare(String method, Net net, Measures bounds, Measures found, double tolerance) {
    int before = disagreements.size();
    compare(
        method + " puts the throughput of ",
        net.transitions(),
        bounds.throughput(),
        found.throughput(),
        tolerance);
    compare(
        method + " puts the busy servers of ",
        net.transitions(),
        bounds.utilisation(),
        found.utilisation(),
        tolerance);
    compare(
        method + " puts the mean tokens of ",
        net.places(),
        bounds.tokens(),
        found.tokens(),
        tolerance);
    if (disagreements.size() == before) {
      agreed.add(method);
    }
  }

  private void compare(
      String opening,
      Nodes nodes,
      List<Measures.Range> bounds,
      List<Measures.Range> found,
      double tolerance) {
    for (int node = 0; node < nodes.size(); node++) {
      if (!bounds.get(node).meets(found.get(node), tolerance)) {
        disagreements.add(
            opening
                + nodes.label(node)
                + " at "
                + Numerals.real(found.get(node).middle())
                + ", outside "
                + Numerals.real(bounds.get(node).lower())
                + " to "
                + Numerals.real(bounds.get(node).upper()));
      }
    }
  }
}
