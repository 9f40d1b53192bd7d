package org.semiflow.structural.symmetry;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.semiflow.net.ArcKind;
import org.semiflow.net.Condition;
import org.semiflow.net.Effort;
import org.semiflow.net.Net;
import org.semiflow.net.NetBuilder;
import org.semiflow.net.SparseVector;
import org.semiflow.net.families.Family;
import org.semiflow.testkit.RandomNets;
import org.semiflow.testkit.ReplicatedNet;
import org.semiflow.testkit.Seeds;

class AutomorphismsTest {
  private static final Effort EFFORT = Effort.unlimited();

  /** Tries every permutation of the places, and counts the ways to match the transitions. */
  private static long naiveOrder(Net net, int[] images, int next) {
    if (next == images.length) {
      List<List<Object>> left = rows(net, place -> place);
      long ways = 1;
      for (List<Object> row : rows(net, place -> images[place])) {
        ways *= Collections.frequency(left, row);
        left.remove(row);
      }
      return ways;
    }
    long order = 0;
    for (int image = 0; image < images.length; image++) {
      images[next] = image;
      if (Arrays.stream(images, 0, next).noneMatch(used -> used == images[next])
          && net.initialTokens(image) == net.initialTokens(next)
          && net.capacity(image) == net.capacity(next)) {
        order += naiveOrder(net, images, next + 1);
      }
    }
    return order;
  }

  private static List<List<Object>> rows(Net net, IntUnaryOperator image) {
    List<List<Object>> rows = new ArrayList<>();
    for (int t = 0; t < net.transitionCount(); t++) {
      List<Object> row = new ArrayList<>(List.of(net.priority(t)));
      for (ArcKind kind : ArcKind.values()) {
        row.add(net.arcs(kind, t).renumber(image));
      }
      rows.add(row);
    }
    return rows;
  }

  @Test
  void orderIsThatOfANaiveCount() {
    Seeds.forEach(
        300,
        seed -> {
          Net net = seed % 3 == 0 ? RandomNets.bounded(seed) : ReplicatedNet.of(seed).net();
          if (net.placeCount() <= 8 && net.transitionCount() <= 18) {
            assertEquals(
                naiveOrder(net, new int[net.placeCount()], 0),
                Automorphisms.of(net, EFFORT).order().longValueExact());
          }
        });
  }

  /** A place for each vertex of a graph, and a transition that takes from both ends of an edge. */
  private static Net graph(int size, BiPredicate<Integer, Integer> adjacent) {
    NetBuilder net = Net.builder("graph");
    for (int a = 0; a < size; a++) {
      net.place("p" + a, 0);
      for (int b = 0; b < a; b++) {
        if (adjacent.test(a, b) || adjacent.test(b, a)) {
          net.transition(a + "-" + b, new int[] {a, b}, new int[0]);
        }
      }
    }
    return net.build();
  }

  @Test
  void regularGraphsThatRefinementCannotTellApartNeedBacktracking() {
    BiPredicate<Integer, Integer> rook = (a, b) -> a / 4 == b / 4 || a % 4 == b % 4;
    BiPredicate<Integer, Integer> shrikhande =
        (a, b) -> Set.of(1, 4, 5).contains(4 * ((a / 4 - b / 4) & 3) + ((a - b) & 3));
    Net both =
        graph(32, (a, b) -> a / 16 == b / 16 && (a < 16 ? rook : shrikhande).test(a % 16, b % 16));
    assertEquals(1152 * 192, Automorphisms.of(both, EFFORT).order().intValueExact());
  }

  @Test
  void shapesAreNamed() {
    assertEquals("S100", Automorphisms.of(Family.LOCK.of(100), EFFORT).shape(EFFORT));
    assertEquals("S4^2", Automorphisms.of(Family.READERS_WRITERS.of(4), EFFORT).shape(EFFORT));
    assertEquals("D7", Automorphisms.of(Family.PHILOSOPHERS.of(7), EFFORT).shape(EFFORT));
    assertEquals("", Automorphisms.of(Family.TOKEN_RING.of(5), EFFORT).shape(EFFORT));
  }

  @Test
  void conditionsAreFixedUpToTheOrderOfOperands() {
    Net net = Family.LOCK.of(5);
    List<Condition> inside =
        Stream.of("critical_0", "critical_1")
            .map(id -> Condition.atLeast(SparseVector.of(net.places().indexOf(id), 1), 1))
            .toList();
    assertEquals(6, Automorphisms.of(net, inside, EFFORT).order().intValueExact());
    assertEquals(
        12, Automorphisms.of(net, List.of(Condition.or(inside)), EFFORT).order().intValueExact());
  }
}
