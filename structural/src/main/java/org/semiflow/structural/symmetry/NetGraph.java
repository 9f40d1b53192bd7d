package org.semiflow.structural.symmetry;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.semiflow.net.ArcKind;
import org.semiflow.net.Condition;
import org.semiflow.net.Effort;
import org.semiflow.net.Net;
import org.semiflow.net.SparseVector;

/**
 * A net and some conditions as one undirected graph with coloured vertices and labelled edges. The
 * vertices are the places, the transitions, and then the nodes of the conditions.
 */
final class NetGraph {
  /** An edge's index in a row is its other end, followed by so many bits for its kind. */
  static final int KIND_BITS = 3;

  private static final int TERM = 5;
  private static final int OPERAND = 6;

  private final Map<List<Long>, Integer> palette = new HashMap<>();
  private final List<Integer> painted = new ArrayList<>();
  private final List<SparseVector.Builder> building = new ArrayList<>();
  private final Effort effort;

  /** Numbered in order of appearance, so that places have the lowest. */
  final int[] colours;

  final SparseVector[] edges;

  NetGraph(Net net, List<Condition> fixed, Effort effort) {
    this.effort = effort;
    for (int place = 0; place < net.placeCount(); place++) {
      vertex(-1, net.initialTokens(place), net.capacity(place));
    }
    ArcKind[] kinds = ArcKind.values();
    for (int t = 0; t < net.transitionCount(); t++) {
      int vertex = vertex(-2, net.priority(t), 0);
      for (int kind = 0; kind < kinds.length; kind++) {
        connect(vertex, net.arcs(kinds[kind], t), kind);
      }
    }
    for (int i = 0; i < fixed.size(); i++) {
      add(fixed.get(i), (long) i << 32);
    }
    colours = new int[painted.size()];
    edges = new SparseVector[colours.length];
    for (int vertex = 0; vertex < colours.length; vertex++) {
      colours[vertex] = painted.get(vertex);
      edges[vertex] = building.get(vertex).build();
      effort.spend(2 + 2L * edges[vertex].size());
    }
    building.clear();
  }

  private int vertex(long role, long first, long second) {
    List<Long> colour = List.of(role, first, second);
    palette.putIfAbsent(colour, palette.size());
    painted.add(palette.get(colour));
    building.add(new SparseVector.Builder());
    effort.spend(20);
    return building.size() - 1;
  }

  /** The role tells the conditions apart, and the depths within each. */
  private int add(Condition condition, long role) {
    if (condition instanceof Condition.AtMost atom) {
      int vertex = vertex(role, 0, atom.bound());
      connect(vertex, atom.terms(), TERM);
      return vertex;
    }
    int vertex = vertex(role, condition instanceof Condition.And ? 1 : 2, 0);
    for (Condition operand : condition.operands()) {
      connect(vertex, SparseVector.of(add(operand, role + 1), 1), OPERAND);
    }
    return vertex;
  }

  private void connect(int vertex, SparseVector weights, int kind) {
    for (int i = 0; i < weights.size(); i++) {
      building.get(vertex).add(weights.index(i) << KIND_BITS | kind, weights.value(i));
      building.get(weights.index(i)).add(vertex << KIND_BITS | kind, weights.value(i));
    }
    effort.spend(3L * weights.size());
  }

  static int kind(int index) {
    return index & ((1 << KIND_BITS) - 1);
  }

  /** Whether a permutation takes a vertex's colour and edges to those of its image. */
  boolean respects(int[] images, int vertex) {
    SparseVector own = edges[vertex];
    SparseVector other = edges[images[vertex]];
    effort.spend(2 + own.size());
    boolean same = colours[vertex] == colours[images[vertex]] && own.size() == other.size();
    for (int i = 0; i < own.size() && same; i++) {
      int end = images[own.index(i) >>> KIND_BITS];
      same = other.get(end << KIND_BITS | kind(own.index(i))) == own.value(i);
    }
    return same;
  }
}
