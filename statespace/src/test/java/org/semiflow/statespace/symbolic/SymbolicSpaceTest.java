package org.semiflow.statespace.symbolic;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.semiflow.net.ArcKind;
import org.semiflow.net.Condition;
import org.semiflow.net.Effort;
import org.semiflow.net.Net;
import org.semiflow.net.NetBuilder;
import org.semiflow.structural.counting.Residue;
import org.semiflow.testkit.NaiveGraph;
import org.semiflow.testkit.RandomNets;
import org.semiflow.testkit.Seeds;

/** Diagrams, and counts through reductions, against the naive graph. */
class SymbolicSpaceTest {
  private static SymbolicSpace explore(Net net, int lane) {
    Race race = new Race(net, lane);
    Optional<SymbolicSpace> space = Optional.empty();
    while (space.isEmpty()) {
      space = race.advance(Effort.unlimited());
    }
    return space.get();
  }

  private static void assertCounts(NaiveGraph graph, SymbolicSpace space, Residue residue) {
    Census census = new Census(space, residue);
    assertEquals(graph.size(), census.size().states().longValueExact());
    assertEquals(graph.edgeCount(), census.size().edges().longValueExact());
    assertEquals(
        graph.markings().stream().flatMapToLong(Arrays::stream).max().orElse(0),
        census.mostInPlace());
    assertEquals(
        graph.markings().stream().mapToLong(m -> Arrays.stream(m).sum()).max().orElseThrow(),
        census.mostInMarking());
  }

  @Test
  void countsWithEveryFeature() {
    Seeds.forEach(
        400,
        seed -> {
          Net net = RandomNets.bounded(seed);
          Effort effort = Effort.unlimited();
          for (Residue residue : List.of(Residue.whole(net, effort), Residue.of(net, effort))) {
            assertCounts(NaiveGraph.of(net), explore(residue.net(), (int) seed), residue);
          }
        });
  }

  /** Moves, forks, joins and tests, with random units that may or may not hold. */
  private static Net reducible(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    NetBuilder net = Net.builder("reducible");
    int places = 2 + random.nextInt(3);
    int most = 1 + random.nextInt(7);
    for (int p = 0; p < places; p++) {
      net.place("p" + p, p == 0 ? most : random.nextInt(4) / 3);
    }
    for (int t = 0; t < places + 1; t++) {
      int[] from = {t % places};
      int[] to = {random.nextBoolean() ? (t + 1) % places : random.nextInt(places)};
      int kind = random.nextInt(5);
      if (kind < 2) {
        int a = net.place("a" + t, 0);
        int b = net.place("b" + t, 0);
        int c = net.place("c" + t, random.nextInt(2));
        net.transition("fork" + t, from, new int[] {a, c});
        net.transition("on" + t, new int[] {a}, new int[] {b});
        net.transition("join" + t, new int[] {b, c}, to);
      } else {
        int move = net.transition("t" + t, from, to);
        net.arc(ArcKind.READ, random.nextInt(places), move, kind == 2 ? random.nextInt(3) : 0);
      }
    }
    return net.unit(0, 1).build();
  }

  @Test
  void countsThroughReductions() {
    int[] shrunk = new int[1];
    Seeds.forEach(
        500,
        seed -> {
          Net net = reducible(seed);
          Residue residue = Residue.of(net, Effort.unlimited());
          shrunk[0] += residue.net().placeCount() < net.placeCount() ? 1 : 0;
          NaiveGraph.upTo(net, 1_500)
              .ifPresent(graph -> assertCounts(graph, explore(residue.net(), 0), residue));
        });
    assertTrue(shrunk[0] > 250);
  }

  @Test
  void selectsAndFindsShortestRuns() {
    Seeds.forEach(
        600,
        seed -> {
          Net net = seed % 2 == 0 ? RandomNets.bounded(seed / 2) : reducible(seed);
          NaiveGraph graph = NaiveGraph.upTo(net, 400).orElse(null);
          if (graph != null) {
            SymbolicSpace space = explore(net, (int) (seed / 2));
            Condition condition = RandomNets.condition(new SplittableRandom(seed), net, 3);
            int found = space.select(space.reachable(), condition);
            space.retain(List.of(found));
            for (long[] marking : graph.markings()) {
              assertEquals(condition.holds(marking), space.contains(found, marking));
            }
            int distance = found == Forest.EMPTY ? -1 : space.runTo(found).prefix().length;
            assertEquals(graph.distanceTo(condition), distance);
          }
        });
  }

  @Test
  void collectsGarbageWhileSaturating() {
    Seeds.forEach(
        200,
        seed -> {
          Net net = RandomNets.bounded(seed);
          Effort effort = Effort.unlimited();
          Variables variables = new Variables(net, List.of());
          SymbolicSpace space =
              new SymbolicSpace(variables.encoding(variables.asGiven(), false), effort);
          space.forest().crowdedAt(4);
          assertTrue(space.explore(effort));
          assertCounts(NaiveGraph.of(net), space, Residue.whole(net, effort));
        });
  }
}
