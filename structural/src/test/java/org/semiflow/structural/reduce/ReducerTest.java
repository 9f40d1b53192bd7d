package org.semiflow.structural.reduce;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.semiflow.net.Condition;
import org.semiflow.net.Effort;
import org.semiflow.net.Feature;
import org.semiflow.net.Net;
import org.semiflow.net.SparseVector;
import org.semiflow.net.Trace;
import org.semiflow.testkit.NaiveGraph;
import org.semiflow.testkit.RandomNets;
import org.semiflow.testkit.Seeds;

/**
 * Each rule, alone and with the others, against the naive graph. Formulas are checked further up.
 */
class ReducerTest {
  private static final Set<Feature> FEATURES =
      EnumSet.of(Feature.READ_ARCS, Feature.INHIBITOR_ARCS, Feature.CAPACITIES);

  private static Set<List<Long>> view(
      NaiveGraph graph, List<SparseVector> observed, boolean deadOnly) {
    return IntStream.range(0, graph.size())
        .filter(state -> !deadOnly || graph.edges(state).isEmpty())
        .mapToObj(state -> view(graph.marking(state), observed))
        .collect(Collectors.toSet());
  }

  private static List<Long> view(long[] marking, List<SparseVector> observed) {
    return observed.stream().map(terms -> terms.dot(marking)).toList();
  }

  private static boolean isLive(Net net, NaiveGraph graph) {
    return IntStream.range(0, net.transitionCount())
        .allMatch(t -> graph.alwaysReaches(Condition.enabled(net, t)));
  }

  @ParameterizedTest
  @EnumSource(names = {"REACHABILITY", "DEADLOCKS", "LIVENESS"})
  void rulesPreserveWhatTheyClaim(Behaviour behaviour) {
    List<List<Rule>> choices = new ArrayList<>(List.of(Reducer.RULES));
    Reducer.RULES.stream()
        .filter(rule -> rule.preserves(behaviour))
        .forEach(rule -> choices.add(List.of(rule)));
    int[] applied = new int[choices.size()];
    Seeds.forEach(
        1000,
        seed -> {
          Net net = RandomNets.bounded(seed, seed % 3 == 0 ? FEATURES : Set.of());
          NaiveGraph graph = NaiveGraph.of(net);
          SplittableRandom random = new SplittableRandom(seed);
          BitSet observed = new BitSet();
          random.ints(random.nextInt(3), 0, net.placeCount()).forEach(observed::set);
          for (int i = 0; i < applied.length; i++) {
            ReducedNet reduced =
                Reducer.reduce(net, behaviour, observed, choices.get(i), Effort.unlimited());
            if (!reduced.steps().isEmpty()) {
              applied[i]++;
              compare(net, graph, observed, reduced, random);
            }
          }
        });
    assertTrue(Arrays.stream(applied).allMatch(count -> count >= 20), Arrays.toString(applied));
  }

  private static void compare(
      Net net, NaiveGraph graph, BitSet observed, ReducedNet reduced, SplittableRandom random) {
    NaiveGraph small = NaiveGraph.of(reduced.net());
    List<SparseVector> before =
        observed.stream().mapToObj(place -> SparseVector.of(place, 1)).toList();
    List<SparseVector> after = before.stream().map(reduced::map).toList();
    boolean deadOnly = reduced.behaviour() == Behaviour.DEADLOCKS;
    if (reduced.behaviour() == Behaviour.LIVENESS) {
      assertEquals(isLive(net, graph), isLive(reduced.net(), small));
    } else {
      assertEquals(view(graph, before, deadOnly), view(small, after, deadOnly));
    }
    int state = 0;
    IntStream.Builder run = IntStream.builder();
    for (int left = random.nextInt(12); left > 0 && !small.edges(state).isEmpty(); left--) {
      NaiveGraph.Edge edge = small.edges(state).get(random.nextInt(small.edges(state).size()));
      run.add(edge.transition());
      state = edge.target();
    }
    long[] end = reduced.lift(Trace.of(run.build().toArray())).replay(net).orElseThrow();
    assertEquals(view(small.marking(state), after), view(end, before));
    if (deadOnly && small.edges(state).isEmpty()) {
      assertEquals(0, net.enabled(end).length);
    }
  }
}
