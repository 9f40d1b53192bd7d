package org.semiflow.net.coloured;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.semiflow.net.ArcKind;
import org.semiflow.net.Effort;
import org.semiflow.net.InputException;
import org.semiflow.net.Net;
import org.semiflow.net.NetBuilder;
import org.semiflow.net.Nodes;
import org.semiflow.net.SparseVector;
import org.semiflow.net.Trace;
import org.semiflow.net.coloured.Colour.Variable;
import org.semiflow.net.coloured.ColouredNet.Arc;
import org.semiflow.net.coloured.ColouredNet.Step;
import org.semiflow.net.coloured.ColouredNet.Transition;
import org.semiflow.testkit.RandomColouredNets;

class ColouredNetTest {
  private final Effort effort = Effort.unlimited();

  private static void forRandomNets(BiConsumer<ColouredNet, Long> property) {
    for (long seed = 0; seed < Long.getLong("semiflow.seeds", 400); seed++) {
      try {
        property.accept(RandomColouredNets.of(seed), seed);
      } catch (AssertionError | RuntimeException failure) {
        throw new AssertionError("seed " + seed + ": " + failure, failure);
      }
    }
  }

  /** A place for every colour, and a transition for every binding that satisfies its guard. */
  private static Net naiveUnfolding(ColouredNet coloured) {
    NetBuilder net = Net.builder("naive");
    int[] first = new int[coloured.places().size() + 1];
    for (int p = 0; p < coloured.places().size(); p++) {
      ColouredNet.Place place = coloured.places().get(p);
      for (long colour = 0; colour < place.sort().size(); colour++) {
        long tokens = place.initial().evaluate(coloured.emptyBinding()).get(colour);
        first[p + 1] = net.place(place.copyId(colour), tokens) + 1;
      }
    }
    for (Transition transition : coloured.transitions()) {
      long[] binding = coloured.emptyBinding();
      long count =
          transition.variables().stream()
              .mapToLong(v -> v.sort().size())
              .reduce(1, (a, b) -> a * b);
      for (long code = 0; code < count; code++) {
        long rest = code;
        for (Variable variable : transition.variables()) {
          binding[variable.index()] = rest % variable.sort().size();
          rest /= variable.sort().size();
        }
        if (transition.guard().holds(binding)) {
          int t = net.transition(transition.copyId(transition.colours(binding)));
          for (ArcKind kind : List.of(ArcKind.INPUT, ArcKind.OUTPUT)) {
            for (Arc arc : kind == ArcKind.INPUT ? transition.inputs() : transition.outputs()) {
              Multiset tokens = arc.tokens().evaluate(binding);
              for (int i = 0; i < tokens.size(); i++) {
                net.arc(kind, first[arc.place()] + (int) tokens.colour(i), t, tokens.count(i));
              }
            }
          }
        }
      }
    }
    return net.build();
  }

  private static Map<String, Long> byId(Nodes places, SparseVector tokens) {
    return Arrays.stream(tokens.support())
        .boxed()
        .collect(Collectors.toMap(places::id, tokens::get));
  }

  @Test
  void unfoldingIsTheNaiveOneWithoutWhatCanNeverBeMarkedOrFired() {
    forRandomNets(
        (coloured, seed) -> {
          Net naive = naiveUnfolding(coloured);
          BitSet markable = new BitSet();
          Arrays.stream(SparseVector.of(naive.initialMarking()).support()).forEach(markable::set);
          BitSet firable = new BitSet();
          for (int before = -1; before < firable.cardinality(); ) {
            before = firable.cardinality();
            for (int t = 0; t < naive.transitionCount(); t++) {
              if (Arrays.stream(naive.inputs(t).support()).allMatch(markable::get)) {
                firable.set(t);
                Arrays.stream(naive.outputs(t).support()).forEach(markable::set);
              }
            }
          }

          Net net = Unfolding.of(coloured, effort);

          assertEquals(markable.cardinality(), net.placeCount());
          assertEquals(firable.cardinality(), net.transitionCount());
          assertEquals(
              byId(naive.places(), SparseVector.of(naive.initialMarking())),
              byId(net.places(), SparseVector.of(net.initialMarking())));
          for (int t : firable.stream().toArray()) {
            int copy = net.transitions().indexOf(naive.transitions().id(t));
            assertEquals(
                byId(naive.places(), naive.inputs(t)), byId(net.places(), net.inputs(copy)));
            assertEquals(
                byId(naive.places(), naive.outputs(t)), byId(net.places(), net.outputs(copy)));
          }
        });
  }

  private static long[] totals(Net net, long[] marking) {
    return net.places().groups().stream()
        .mapToLong(group -> SparseVector.ones(group.members()).dot(marking))
        .toArray();
  }

  @Test
  void walksAreRunsOfTheUnfoldingAndOfTheSkeleton() {
    forRandomNets(
        (coloured, seed) -> {
          Net net = Unfolding.of(coloured, effort);
          Optional<Net> skeleton = Skeleton.of(coloured, effort);
          ColouredWalk walk = new ColouredWalk(coloured, seed, effort);
          for (int round = 0; round < 2; round++) {
            walk.restart();
            follow(walk, coloured, net);
            assertArrayEquals(
                walk.totals(),
                ColouredMarking.replay(coloured, walk.run(), effort).orElseThrow().totals());
            Trace run = Trace.of(walk.run().stream().mapToInt(Step::transition).toArray());
            skeleton.ifPresent(s -> assertArrayEquals(walk.totals(), run.replay(s).orElseThrow()));
          }
        });
  }

  private static void follow(ColouredWalk walk, ColouredNet coloured, Net net) {
    long[] marking = net.initialMarking();
    for (int length = 0; length < 20; length++) {
      assertArrayEquals(totals(net, marking), walk.totals());
      for (int t = 0; t < coloured.transitions().size(); t++) {
        int[] copies = net.transitions().groups().get(t).members();
        assertEquals(
            Arrays.stream(copies).anyMatch(c -> net.isEnabled(marking, c)), walk.isEnabled(t));
      }
      boolean dead = net.enabled(marking).length == 0;
      assertEquals(dead, walk.isDead());
      assertEquals(!dead, walk.step());
      if (dead) {
        return;
      }
      Step step = walk.run().get(length);
      String id = coloured.id(step);
      assertArrayEquals(step.colours(), coloured.step(id).colours());
      assertTrue(Trace.fireAll(net, marking, new int[] {net.transitions().indexOf(id)}));
    }
  }

  private static ColouredNet philosophers(int count) {
    ColouredNetBuilder net = ColouredNet.builder("philosophers");
    Sort seat = Sort.range(1, count);
    Variable x = net.variable("x", seat);
    int thinking = net.place("thinking", Bag.all(seat));
    int fork = net.place("fork", Bag.all(seat));
    int eating = net.place("eating", seat);
    net.transition("take").takes(thinking, x).takes(fork, x.plus(x.successor())).puts(eating, x);
    net.transition("drop").takes(eating, x).puts(fork, x.plus(x.successor())).puts(thinking, x);
    return net.build();
  }

  @Test
  void copiesShowTheirColoursAndBindings() {
    Net net = Unfolding.of(philosophers(3), effort);

    assertEquals(
        "thinking(3) + fork(1) + fork(3)",
        net.inputs(net.transitions().indexOf("take(x=3)")).format(net.places()::id));
  }

  @Test
  void replayRefusesAStepThatIsNotEnabled() {
    ColouredNet net = philosophers(4);
    Step first = net.step("take(x=1)");

    assertTrue(
        ColouredMarking.replay(net, List.of(first, net.step("take(x=3)")), effort).isPresent());
    assertTrue(
        ColouredMarking.replay(net, List.of(first, net.step("take(x=4)")), effort).isEmpty());
    assertTrue(ColouredMarking.replay(net, List.of(new Step(0, new long[] {4})), effort).isEmpty());
    assertThrows(InputException.class, () -> net.step("take(x=5)"));
    assertThrows(InputException.class, () -> net.step("take(y=1)"));
  }

  @Test
  void refusesAnUnfoldingPastItsLimit() {
    assertThrows(TooLargeException.class, () -> Unfolding.of(philosophers(100), 499, effort));
    assertEquals(200, Unfolding.of(philosophers(100), 500, effort).transitionCount());
  }

  @Test
  void solvesEqualitiesWithoutTryingEveryBinding() {
    ColouredNetBuilder net = ColouredNet.builder("huge");
    Sort huge = Sort.range(0, 1_000_000_000_000L);
    Variable x = net.variable("x", huge);
    Variable y = net.variable("y", huge);
    int p = net.place("p", huge.colour("7"));
    net.transition("t").takes(p, x).when(y.successor().is(x).and(y.isBelow(x))).puts(p, y);

    Optional<Net> unfolded = effort.attempt(100_000, meter -> Unfolding.of(net.build(), meter));

    assertEquals(7, unfolded.orElseThrow().transitionCount());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theSkeletonNeedsArcsOfOneSize(boolean distinct) {
    ColouredNetBuilder net = ColouredNet.builder("broadcast");
    Sort site = Sort.range(1, 5);
    Variable x = net.variable("x", site);
    Variable y = net.variable("y", site);
    net.transition("send")
        .when(distinct ? x.isNot(y) : Guard.always())
        .puts(net.place("p", site), Bag.all(site).minus(x.plus(y)));

    assertEquals(
        distinct ? Optional.of(3L) : Optional.empty(),
        Skeleton.of(net.build(), effort).map(skeleton -> skeleton.outputs(0).get(0)));
  }

  @Test
  void multisetsAgreeWithAMap() {
    SplittableRandom random = new SplittableRandom(1);
    Multiset tokens = new Multiset();
    Map<Long, Long> expected = new HashMap<>();
    for (int i = 0; i < 20_000; i++) {
      long colour = (long) Math.pow(random.nextInt(60), 5);
      long count = random.nextBoolean() ? 1 : -expected.getOrDefault(colour, 0L);
      tokens.add(colour, count);
      expected.merge(colour, count, Long::sum);
      expected.values().remove(0L);
      assertEquals(expected.size(), tokens.size());
      expected.forEach((known, held) -> assertEquals(held, tokens.get(known)));
    }
  }
}
