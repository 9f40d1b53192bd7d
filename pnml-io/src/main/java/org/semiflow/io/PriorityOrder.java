package org.semiflow.io;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.semiflow.io.Draft.Node;
import org.semiflow.net.ArcKind;
import org.semiflow.net.Model;
import org.semiflow.net.Net;
import org.semiflow.net.SparseVector;

/**
 * Priorities given as a partial order, as in TINA.
 *
 * <p>An order that sorts all transitions into levels becomes the priorities of the net. Any other
 * is compiled away: the markings in which a transition has concession and none above it has are cut
 * into disjoint boxes, and the transition gets a copy for each, guarded by read and inhibitor arcs.
 * The reachability graph stays the same, edge for edge.
 */
final class PriorityOrder {
  private static final int MAX_RULES = 2000;
  private static final int MAX_ARCS = 200_000;

  /** From {@code least} up to, but not including, {@code limit} tokens. */
  private record Span(long least, long limit) {}

  private static final Span ANY = new Span(0, Net.UNLIMITED);

  private final List<List<Node>> higher = new ArrayList<>();
  private final List<List<Node>> lower = new ArrayList<>();
  private int firstLine;
  private long arcs;

  void add(List<Node> high, List<Node> low, int line) {
    if (higher.size() == MAX_RULES) {
      throw new Fault(line, "more than " + MAX_RULES + " priority declarations");
    }
    firstLine = higher.isEmpty() ? line : firstLine;
    higher.add(high);
    lower.add(low);
  }

  /** Builds the draft, which has neither capacities nor reset arcs, under this order. */
  Model impose(Draft draft) {
    if (higher.isEmpty()) {
      return draft.build();
    }
    draft.link();
    BitSet[] above = above(draft.transitions.size());
    Map<BitSet, List<Node>> classes = new HashMap<>();
    for (Node transition : draft.transitions) {
      if (above[transition.number].get(transition.number)) {
        throw new Fault(firstLine, "the priorities put '" + transition.id + "' above itself");
      }
      classes.computeIfAbsent(above[transition.number], set -> new ArrayList<>()).add(transition);
    }
    List<BitSet> levels = new ArrayList<>(classes.keySet());
    levels.sort(Comparator.comparingInt(BitSet::cardinality));
    BitSet seen = new BitSet();
    for (int rank = 0; rank < levels.size(); rank++) {
      if (!levels.get(rank).equals(seen)) {
        return compile(draft, above);
      }
      for (Node transition : Objects.requireNonNull(classes.get(levels.get(rank)))) {
        transition.priority = levels.size() - 1 - rank;
        seen.set(transition.number);
      }
    }
    return draft.build();
  }

  /** For each transition, those above it: Warshall's closure over the declarations. */
  private BitSet[] above(int transitions) {
    List<BitSet> up = higher.stream().map(PriorityOrder::numbers).toList();
    for (int k = 0; k < up.size(); k++) {
      BitSet low = numbers(lower.get(k));
      for (BitSet reached : up) {
        if (reached.intersects(low)) {
          reached.or(up.get(k));
        }
      }
    }
    BitSet none = new BitSet();
    BitSet[] above = new BitSet[transitions];
    Arrays.fill(above, none);
    for (int rule = 0; rule < up.size(); rule++) {
      for (Node node : lower.get(rule)) {
        BitSet union = up.get(rule);
        if (!above[node.number].isEmpty()) {
          union = (BitSet) union.clone();
          union.or(above[node.number]);
        }
        above[node.number] = union;
      }
    }
    return above;
  }

  private static BitSet numbers(List<Node> nodes) {
    BitSet numbers = new BitSet();
    nodes.forEach(node -> numbers.set(node.number));
    return numbers;
  }

  private Model compile(Draft draft, BitSet[] above) {
    Net net = draft.build().net();
    List<Node> originals = List.copyOf(draft.transitions);
    draft.transitions.clear();
    draft.arcs.clear();
    for (Node original : originals) {
      int t = original.number;
      List<Map<Integer, Span>> cases = List.of(box(net, t));
      for (int rival : above[t].stream().toArray()) {
        cases = subtract(cases, box(net, rival));
      }
      List<Node> copies = new ArrayList<>();
      for (Map<Integer, Span> box : cases) {
        String suffix = cases.size() == 1 ? "" : "#" + (copies.size() + 1);
        Node copy = new Node(original.id + suffix, original.line);
        copy.name = original.label() + suffix;
        copy.timing = original.timing;
        draft.declare(copy, false, original.line);
        addArcs(draft, copy, net.inputs(t), net.outputs(t), box);
        copies.add(copy);
      }
      draft.groups.add(new Draft.Group(false, original.id, original.label(), copies));
    }
    draft.notes.add(
        "the priorities are a partial order, so they are expressed by read and inhibitor arcs"
            + " on copies of the transitions");
    return draft.build();
  }

  private static void addArcs(
      Draft draft, Node copy, SparseVector inputs, SparseVector outputs, Map<Integer, Span> box) {
    for (int place : outputs.support()) {
      addArc(draft, ArcKind.OUTPUT, place, copy, outputs.get(place));
    }
    box.forEach(
        (place, span) -> {
          addArc(draft, ArcKind.INPUT, place, copy, inputs.get(place));
          if (span.least > inputs.get(place)) {
            addArc(draft, ArcKind.READ, place, copy, span.least);
          }
          if (span.limit != Net.UNLIMITED) {
            addArc(draft, ArcKind.INHIBITOR, place, copy, span.limit);
          }
        });
  }

  private static void addArc(Draft draft, ArcKind kind, int place, Node transition, long weight) {
    Draft.Arc arc = draft.arc(draft.places.get(place), transition, transition.line);
    arc.kind = kind;
    arc.weight = weight;
  }

  /** The markings in which a transition has concession. */
  private static Map<Integer, Span> box(Net net, int t) {
    Map<Integer, Span> box = new TreeMap<>();
    for (int place : net.needs(t).plus(1, net.limits(t)).support()) {
      long limit = net.limits(t).get(place);
      box.put(place, new Span(net.needs(t).get(place), limit == 0 ? Net.UNLIMITED : limit));
    }
    return box;
  }

  private List<Map<Integer, Span>> subtract(
      List<Map<Integer, Span>> cases, Map<Integer, Span> hole) {
    List<Map<Integer, Span>> rest = new ArrayList<>();
    for (Map<Integer, Span> box : cases) {
      if (!meet(box, hole)) {
        rest.add(box);
        continue;
      }
      Map<Integer, Span> inside = new TreeMap<>(box);
      hole.forEach(
          (place, cut) -> {
            Span span = inside.getOrDefault(place, ANY);
            addPiece(rest, inside, place, new Span(span.least, cut.least));
            addPiece(rest, inside, place, new Span(cut.limit, span.limit));
            inside.put(place, intersection(span, cut));
          });
    }
    return rest;
  }

  private void addPiece(
      List<Map<Integer, Span>> pieces, Map<Integer, Span> box, int place, Span span) {
    if (span.least < span.limit) {
      arcs += box.size() + 1L;
      if (arcs > MAX_ARCS) {
        throw new Fault(
            firstLine,
            "these priorities are a partial order that takes more than "
                + MAX_ARCS
                + " arcs to express, which is not supported");
      }
      Map<Integer, Span> piece = new TreeMap<>(box);
      piece.put(place, span);
      pieces.add(piece);
    }
  }

  private static boolean meet(Map<Integer, Span> box, Map<Integer, Span> hole) {
    return hole.entrySet().stream()
        .map(cut -> intersection(box.getOrDefault(cut.getKey(), ANY), cut.getValue()))
        .allMatch(span -> span.least < span.limit);
  }

  private static Span intersection(Span a, Span b) {
    return new Span(Math.max(a.least, b.least), Math.min(a.limit, b.limit));
  }
}
