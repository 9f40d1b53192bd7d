package org.semiflow.statespace.symbolic;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.semiflow.net.Effort;
import org.semiflow.net.Net;
import org.semiflow.structural.PlaceBounds;
import org.semiflow.structural.PlaceInvariant;

/**
 * Encodings worth trying for a net, the most promising first. They come in families, each computed
 * only when its turn comes: a choice of variables and of what should lie close, under which the
 * orders of several heuristics are improved and ranked by their spans.
 */
final class Orders {
  private static final long INVARIANT_EFFORT = 10_000_000;

  /** A family and a rank in it for each turn. Odd ranks are the even ones upside down. */
  private static final int[][] TURNS = {
    {0, 0}, {0, 1}, {1, 0}, {1, 1}, {2, 0}, {2, 1}, {3, 0}, {3, 1}, {0, 2}, {1, 2}, {0, 3}, {1, 3},
    {2, 2}, {3, 2}, {0, 4}, {1, 4}, {2, 3}, {3, 3}, {0, 5}, {1, 5}
  };

  private final Net net;
  private final Map<Integer, Family> families = new HashMap<>();
  private final Set<List<Integer>> given = new HashSet<>();
  private @Nullable List<PlaceInvariant> invariants;
  private int turn;

  private record Family(Variables variables, Hypergraph graph, List<int[]> orders) {}

  Orders(Net net, int firstTurn) {
    this.net = net;
    turn = firstTurn;
  }

  boolean hasNext() {
    return turn < TURNS.length;
  }

  /** The encoding of the next turn, unless it repeats an earlier one. */
  Optional<Encoding> next(Effort effort) {
    int[] choice = TURNS[turn++];
    Family family = families.computeIfAbsent(choice[0], kind -> family(kind, effort));
    if (choice[1] / 2 >= family.orders.size()) {
      return Optional.empty();
    }
    int[] order = family.orders.get(choice[1] / 2);
    Encoding encoding =
        family.variables.encoding(order, family.graph.endsLow(order) == (choice[1] % 2 == 1));
    List<Integer> levels = IntStream.range(0, net.placeCount()).mapToObj(encoding::level).toList();
    return given.add(levels) ? Optional.of(encoding) : Optional.empty();
  }

  /**
   * Family 0 has the file's units for variables, 2 has one-token semiflows, and 1 and 3 have single
   * places. Family 1 keeps invariants close too. Family 3 trusts the ids and the order of the file.
   */
  private Family family(int kind, Effort effort) {
    List<int[]> groups = kind == 0 ? net.units() : kind == 2 ? components(effort) : List.of();
    Variables variables = new Variables(net, groups);
    Hypergraph graph = variables.graph(kind == 1 ? invariants(effort) : List.of(), effort);
    List<int[]> starts = new ArrayList<>();
    starts.add(variables.asGiven());
    if (kind == 3) {
      starts.add(variables.byNumber(true));
      starts.add(variables.byNumber(false));
    } else {
      starts.add(Sloan.order(graph, 2, 1, effort));
      starts.add(Sloan.order(graph, 1, 16, effort));
      starts.add(Sloan.order(graph, 16, 1, effort));
      starts.replaceAll(start -> graph.sift(graph.force(start, effort), effort));
    }
    Map<Double, int[]> ranked = new TreeMap<>();
    starts.forEach(order -> ranked.putIfAbsent(graph.cost(order), order));
    return new Family(variables, graph, new ArrayList<>(ranked.values()));
  }

  private List<PlaceInvariant> invariants(Effort effort) {
    if (invariants == null) {
      invariants =
          effort
              .attempt(INVARIANT_EFFORT, meter -> PlaceBounds.of(net, meter))
              .map(bounds -> bounds.isBounded() ? bounds.allSemiflows() : bounds.flows())
              .orElse(List.of());
    }
    return invariants;
  }

  /** The semiflows whose places share one token, the smallest first. */
  private List<int[]> components(Effort effort) {
    List<int[]> found = new ArrayList<>();
    long[] initial = net.initialMarking();
    for (PlaceInvariant invariant : invariants(effort)) {
      if (invariant.weights().isNonNegative() && invariant.weights().dot(initial) == 1) {
        found.add(invariant.weights().support());
      }
    }
    return found;
  }
}
