package org.semiflow.statespace;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.semiflow.net.ArcKind;
import org.semiflow.net.Condition;
import org.semiflow.net.Effort;
import org.semiflow.net.Net;
import org.semiflow.net.NetBuilder;
import org.semiflow.net.SparseVector;
import org.semiflow.net.Trace;
import org.semiflow.statespace.packed.Layout;
import org.semiflow.statespace.packed.PackedNet;
import org.semiflow.structural.PlaceBounds;
import org.semiflow.testkit.NaiveGraph;
import org.semiflow.testkit.RandomNets;
import org.semiflow.testkit.Seeds;

class ExplorationTest {
  private static Layout layout(Net net, boolean tight) {
    Effort effort = Effort.unlimited();
    return tight ? Layout.of(net, PlaceBounds.of(net, effort), effort) : Layout.of(net);
  }

  private static List<Long> boxed(long[] marking) {
    return Arrays.stream(marking).boxed().toList();
  }

  private static BreadthFirstSearch.Result search(Layout layout, Observer observer, int threads) {
    return BreadthFirstSearch.run(
        layout,
        Reduction.NONE,
        observer,
        BreadthFirstSearch.Trail.FOR_TRACES,
        Effort.unlimited(threads));
  }

  /** Random nets side by side, so that there are enough markings for all threads. */
  private static Net product(long seed, int parts, long ballast) {
    NetBuilder sum = Net.builder("product");
    for (int part = 0; part < parts; part++) {
      Net net = RandomNets.bounded(seed * parts + part);
      int[] places = new int[net.placeCount()];
      for (int p = 0; p < places.length; p++) {
        places[p] = sum.place(part + "p" + p, net.initialTokens(p));
        sum.capacity(places[p], net.capacity(p));
      }
      net.units().forEach(unit -> sum.unit(Arrays.stream(unit).map(p -> places[p]).toArray()));
      for (int t = 0; t < net.transitionCount(); t++) {
        int copy = sum.transition(part + "t" + t);
        sum.priority(copy, net.priority(t));
        for (ArcKind kind : ArcKind.values()) {
          for (int p : net.arcs(kind, t).support()) {
            sum.arc(kind, places[p], copy, net.arcs(kind, t).get(p));
          }
        }
      }
    }
    int one = sum.place("one", 1);
    int load = sum.transition("load", new int[] {one}, new int[0]);
    for (int i = 0; i < 7; i++) {
      sum.arc(ArcKind.OUTPUT, sum.place("ballast" + i, 0), load, ballast);
    }
    return sum.build();
  }

  @Test
  void visitsEachMarkingOnceByAShortestTrace() {
    Seeds.forEach(
        600,
        seed -> {
          Net net = RandomNets.bounded(seed);
          NaiveGraph expected = NaiveGraph.of(net);
          Set<List<Long>> visited = new HashSet<>();
          Observer observer =
              layout ->
                  visit -> {
                    long[] marking = layout.unpack(visit.words(), visit.at());
                    assertTrue(visited.add(boxed(marking)));
                    assertArrayEquals(marking, visit.trace().get().replay(net).orElseThrow());
                    assertEquals(
                        expected.distanceTo(Condition.marking(marking)),
                        visit.trace().get().prefix().length);
                  };
          assertEquals(
              new BreadthFirstSearch.Result(expected.size(), expected.edgeCount(), true),
              search(layout(net, seed % 2 == 0), observer, 1));
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 8})
  void countsAgreeOnAnyNumberOfThreads(int threads) {
    Seeds.forEach(
        16,
        seed -> {
          // Heavy ballast makes the keys wide enough for tree compression.
          Net net = product(seed, 4, 1L << (seed % 4 * 15));
          NaiveGraph.upTo(net, 8_000)
              .ifPresent(
                  expected ->
                      assertEquals(
                          new BreadthFirstSearch.Result(
                              expected.size(), expected.edgeCount(), true),
                          search(layout(net, seed % 3 == 0), Observer.NONE, threads)));
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 8})
  void tableGrowsAcrossPagesWhileFieldsWiden(int threads) {
    NetBuilder builder = Net.builder("counters");
    for (int i = 0; i < 3; i++) {
      int counter = builder.place("c" + i, 0);
      builder.arc(
          ArcKind.INHIBITOR,
          counter,
          builder.transition("up" + i, new int[0], new int[] {counter}),
          79);
    }
    assertEquals(
        new BreadthFirstSearch.Result(80 * 80 * 80, 3 * 79 * 80 * 80, true),
        search(Layout.of(builder.build()), Observer.NONE, threads));
  }

  @Test
  void lazyGraphAndCompiledConditionsMatchTheNaiveGraph() {
    Seeds.forEach(
        1000,
        seed -> {
          Net net = seed % 100 == 0 ? product(seed, 2, 1L << 40) : RandomNets.bounded(seed);
          SplittableRandom random = new SplittableRandom(seed);
          Condition condition = RandomNets.condition(random, net, 3);
          SparseVector terms = RandomNets.terms(random, net);
          StateGraph graph =
              StateGraph.of(layout(net, seed % 2 == 1), Reduction.NONE, Effort.unlimited());
          IntPredicate test = graph.test(condition);
          IntToLongFunction sum = graph.sum(terms);
          for (int state = 0; state < graph.size(); state++) {
            long[] marking = graph.marking(state);
            assertEquals(
                net.enabled(marking).length, graph.endEdge(state) - graph.firstEdge(state));
            for (int edge = graph.firstEdge(state); edge < graph.endEdge(state); edge++) {
              long[] next = marking.clone();
              assertTrue(Trace.fireAll(net, next, new int[] {graph.transition(edge)}));
              assertArrayEquals(next, graph.marking(graph.target(edge)));
            }
            assertEquals(condition.holds(marking), test.test(state));
            assertEquals(terms.dot(marking), sum.applyAsLong(state));
          }
          assertEquals(NaiveGraph.of(net).size(), graph.size());
        });
  }

  @Test
  void tunedGuardsSelectTheEnabledTransitions() {
    Seeds.forEach(
        500,
        seed -> {
          Net net = RandomNets.bounded(seed);
          List<long[]> markings = NaiveGraph.of(net).markings();
          Layout layout = layout(net, seed % 2 == 0);
          for (long[] marking : markings) {
            layout = layout.widen(marking, seed % 5 == 0 && layout.words() < 3);
          }
          PackedNet packed = new PackedNet(layout);
          packed.tune();
          long[] words = new long[layout.words()];
          int[] selected = new int[net.transitionCount()];
          for (long[] marking : markings) {
            layout.pack(marking, words, 0);
            assertArrayEquals(
                net.enabled(marking), Arrays.copyOf(selected, packed.select(words, 0, selected)));
          }
        });
  }

  @Test
  void unboundedPlainNetsArePumpedAndBoundedOnesNever() {
    Seeds.forEach(
        600,
        seed -> {
          Net net = RandomNets.any(seed, RandomNets.features(seed));
          List<Trace> pumps = new ArrayList<>();
          Observer observer =
              new Observer() {
                @Override
                public Consumer<Visit> inspector(Layout layout) {
                  return visit -> {};
                }

                @Override
                public boolean pumped(Trace pump) {
                  pumps.add(pump);
                  return false;
                }
              };
          boolean ended =
              Effort.unlimited()
                  .attempt(
                      net.isPlain() ? 20_000_000 : 100_000,
                      effort ->
                          BreadthFirstSearch.run(
                              Layout.of(net),
                              Reduction.NONE,
                              observer,
                              BreadthFirstSearch.Trail.FOR_PUMPS,
                              effort))
                  .isPresent();
          assertTrue(ended || !net.isPlain());
          for (Trace pump : pumps) {
            long[] marking = pump.replay(net).orElseThrow();
            for (int round = 0; round < 20; round++) {
              long before = Arrays.stream(marking).sum();
              assertTrue(Trace.fireAll(net, marking, pump.loop()));
              assertTrue(Arrays.stream(marking).sum() > before);
            }
          }
        });
  }
}
