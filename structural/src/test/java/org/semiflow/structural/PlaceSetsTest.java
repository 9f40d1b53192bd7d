package org.semiflow.structural;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.semiflow.net.Effort;
import org.semiflow.net.Net;
import org.semiflow.net.SparseVector;
import org.semiflow.testkit.NaiveGraph;
import org.semiflow.testkit.RandomNets;
import org.semiflow.testkit.Seeds;

class PlaceSetsTest {
  private final Effort effort = Effort.unlimited();

  private static int mask(SparseVector places) {
    return Arrays.stream(places.support()).map(p -> 1 << p).sum();
  }

  /** By the textbook: every transition that leads in (or out) also leads out (or in). */
  private static List<Integer> closedSets(Net net, boolean traps) {
    return IntStream.range(1, 1 << net.placeCount())
        .filter(
            set ->
                IntStream.range(0, net.transitionCount())
                    .allMatch(
                        t -> {
                          boolean takes = (mask(net.inputs(t)) & set) != 0;
                          boolean gives = (mask(net.outputs(t)) & set) != 0;
                          return traps ? gives || !takes : takes || !gives;
                        }))
        .boxed()
        .toList();
  }

  @Test
  void minimalAndLargestSetsMatchTheDefinition() {
    Seeds.forEach(
        400,
        seed -> {
          Net net = RandomNets.any(seed, Set.of());
          if (net.placeCount() > 10) {
            return;
          }
          boolean traps = seed % 2 == 0;
          List<Integer> closed = closedSets(net, traps);
          PlaceSets sets = traps ? PlaceSets.traps(net) : PlaceSets.siphons(net);
          List<Integer> found = new ArrayList<>();
          assertTrue(sets.minimal(9999, s -> found.add(mask(SparseVector.ones(s))), effort));
          Collections.sort(found);
          assertEquals(
              closed.stream()
                  .filter(set -> closed.stream().filter(part -> (part & ~set) == 0).count() == 1)
                  .toList(),
              found);
          assertEquals(found.size() <= 1, sets.minimal(1, s -> {}, effort));
          long within = new SplittableRandom(seed).nextInt(1 << net.placeCount());
          long union = closed.stream().filter(s -> (s & ~within) == 0).reduce(0, (a, b) -> a | b);
          assertEquals(
              BitSet.valueOf(new long[] {union}),
              sets.largestWithin(BitSet.valueOf(new long[] {within}), effort));
        });
  }

  @Test
  void trapsStayMarkedAndSiphonsStayEmptyWithEveryFeature() {
    Seeds.forEach(
        300,
        seed -> {
          Net net = RandomNets.bounded(seed);
          NaiveGraph graph = NaiveGraph.of(net);
          PlaceSets.traps(net).minimal(50, trap -> assertKept(graph, trap, true), effort);
          PlaceSets.siphons(net).minimal(50, siphon -> assertKept(graph, siphon, false), effort);
        });
  }

  private static void assertKept(NaiveGraph graph, int[] places, boolean marked) {
    SparseVector sum = SparseVector.ones(places);
    for (int state = 0; state < graph.size(); state++) {
      if (sum.dot(graph.marking(state)) > 0 == marked) {
        graph
            .edges(state)
            .forEach(e -> assertEquals(marked, sum.dot(graph.marking(e.target())) > 0));
      }
    }
  }
}
