package org.semiflow.performance.bounds;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.semiflow.net.Effort;
import org.semiflow.performance.Measures;
import org.semiflow.performance.Nets;
import org.semiflow.performance.TimedNet;
import org.semiflow.performance.Unavailable;
import org.semiflow.performance.markov.StochasticNet;
import org.semiflow.performance.simulation.Experiment;
import org.semiflow.testkit.Seeds;
import org.semiflow.verifier.Options;

class BoundsTest {
  private static final Options OPTIONS = Options.defaults().withThreads(1);

  private static Bounds bounds(TimedNet net) {
    return Bounds.of(net, OptionalInt.empty(), OPTIONS, Effort.unlimited());
  }

  /** Tries every circuit. Infinite if one has no token. */
  private static double naiveCycleTime(TimedNet timed, long[] marking) {
    double slowest = 0;
    for (int t = 0; t < timed.net().transitionCount(); t++) {
      int servers = timed.service(t).servers();
      slowest =
          Math.max(
              slowest,
              Math.max(
                  servers == TimedNet.INFINITE ? 0 : timed.delay(t).mean() / servers,
                  extend(timed, marking, List.of(t), 0)));
    }
    return slowest;
  }

  private static double extend(TimedNet timed, long[] marking, List<Integer> path, long tokens) {
    double slowest = 0;
    for (int place : timed.net().outputs(path.get(path.size() - 1)).support()) {
      int next = timed.net().needsAt(place).index(0);
      long held = tokens + marking[place];
      if (next == path.get(0)) {
        slowest =
            Math.max(
                slowest,
                held == 0
                    ? Double.POSITIVE_INFINITY
                    : path.stream().mapToDouble(t -> timed.delay(t).mean()).sum() / held);
      } else if (!path.contains(next)) {
        slowest =
            Math.max(
                slowest,
                extend(
                    timed, marking, Stream.concat(path.stream(), Stream.of(next)).toList(), held));
      }
    }
    return slowest;
  }

  @Test
  void markedGraphHasItsSlowestCircuitAndSimulatesSo() {
    Seeds.forEach(
        300,
        seed -> {
          TimedNet net = Nets.markedGraph(seed);
          double expected = naiveCycleTime(net, net.net().initialMarking());
          if (Double.isInfinite(expected)) {
            assertThrows(Unavailable.class, () -> bounds(net));
            return;
          }
          Bounds bounds = bounds(net);
          assertEquals(Measures.Range.of(expected), bounds.cycleTime());
          Measures simulated =
              new Experiment(2, 5_000, 500, 0.95, seed)
                  .averages(net, 1, Effort::unlimited)
                  .measures();
          assertEquals(1 / expected, simulated.throughput().get(0).middle(), 2e-3);
          for (int p = 0; p < net.net().placeCount(); p++) {
            assertTrue(bounds.measures().tokens().get(p).meets(simulated.tokens().get(p), 0.02));
          }
        });
  }

  @Test
  void exactValuesLieWithinTheBoundsAndTheIntervals() {
    List<Boolean> covered = new ArrayList<>();
    Seeds.forEach(
        150,
        seed -> {
          TimedNet net = Nets.stochastic(seed);
          Measures exact = new StochasticNet(net, Effort.unlimited()).steadyState().measures();
          Measures bounds = bounds(net).measures();
          for (Function<Measures, List<Measures.Range>> part :
              List.<Function<Measures, List<Measures.Range>>>of(
                  Measures::throughput, Measures::utilisation, Measures::tokens)) {
            for (int node = 0; node < part.apply(exact).size(); node++) {
              assertTrue(part.apply(bounds).get(node).meets(part.apply(exact).get(node), 1e-7));
            }
          }
          assertTrue(
              bounds.throughput().get(0).lower() > 0
                  && Double.isFinite(bounds.throughput().get(0).upper()));
          covered.add(
              new Experiment(10, 2_000, 200, 0.95, seed)
                  .averages(net, 1, Effort::unlimited)
                  .measures()
                  .throughput()
                  .get(0)
                  .meets(exact.throughput().get(0), 0));
        });
    assertEquals(
        0.95,
        Collections.frequency(covered, true) / (double) covered.size(),
        3.5 * Math.sqrt(0.95 * 0.05 / covered.size()),
        Collections.frequency(covered, true) + " of " + covered.size());
  }

  @Test
  void comparisonFindsABoundThatIsWrong() {
    TimedNet net = Nets.cycle(2, Nets.rate(1, 1), Nets.rate(2, 1));
    assertEquals(
        List.of("simulation", "the Markov chain"),
        Comparison.of(net, bounds(net), OPTIONS, Effort::unlimited).agreed());
    assertEquals(
        List.of(),
        Comparison.of(
                net,
                bounds(Nets.cycle(2, Nets.rate(0.5, 1), Nets.rate(2, 1))),
                OPTIONS,
                Effort::unlimited)
            .agreed());
  }

  @Test
  void sizingEqualsBruteForce() {
    Seeds.forEach(
        60,
        seed -> {
          TimedNet net = Nets.markedGraph(seed);
          Map<Integer, Double> prices = Map.of(0, 1.0 + seed % 3, net.net().placeCount() - 1, 2.0);
          double target = 2 + seed % 5;
          double cheapest = Double.POSITIVE_INFINITY;
          long[] marking = net.net().initialMarking();
          for (int tokens = 0; tokens < 17 * 17; tokens++) {
            marking[0] = tokens % 17;
            marking[marking.length - 1] = tokens / 17;
            if (naiveCycleTime(net, marking) <= target) {
              cheapest =
                  Math.min(
                      cheapest, prices.get(0) * marking[0] + 2.0 * marking[marking.length - 1]);
            }
          }
          Sizing sizing = new Sizing(net, prices, OptionalInt.empty(), OPTIONS, Effort::unlimited);
          if (Double.isInfinite(cheapest)) {
            assertThrows(Unavailable.class, () -> sizing.cheapest(target));
          } else {
            assertEquals(cheapest, sizing.cheapest(target).cost());
            List<Sizing.Design> curve = sizing.curve(target);
            assertEquals(cheapest, curve.get(curve.size() - 1).cost());
            curve.forEach(
                design ->
                    assertEquals(
                        naiveCycleTime(net, design.marking()), design.cycleTime().upper()));
          }
        });
  }

  /** With n customers at two equal stations, the cycle time is (n + 1) / n. */
  @Test
  void simulationCorrectsWhatTheProgramProposes() {
    Sizing sizing =
        new Sizing(
            Nets.cycle(0, Nets.rate(1, 1), Nets.rate(1, 1)),
            Map.of(0, 1.0),
            OptionalInt.empty(),
            OPTIONS,
            Effort::unlimited);
    assertEquals(4, sizing.cheapest(1.3).marking()[0]);
    assertThrows(Unavailable.class, () -> sizing.cheapest(0.9));
  }
}
