package org.semiflow.net.coloured;

import java.util.Arrays;
import java.util.List;
import org.semiflow.net.ArcKind;
import org.semiflow.net.Effort;
import org.semiflow.net.Net;
import org.semiflow.net.NetBuilder;
import org.semiflow.net.Nodes;
import org.semiflow.net.coloured.ColouredNet.Arc;
import org.semiflow.net.coloured.ColouredNet.Place;
import org.semiflow.net.coloured.ColouredNet.Transition;

/**
 * Turns a coloured net into the place/transition net with the same reachability graph.
 *
 * <p>There is a place for each colour, and a transition for each binding, that {@link
 * PossibleColours} cannot rule out. Nothing is merged, so markings, firings and token counts are
 * those of the coloured net. Each coloured node is recorded as a group of its copies, which come in
 * the order of their colours.
 */
public final class Unfolding {
  /** The default limit on places and transitions together. */
  public static final long MAX_NODES = 3_000_000;

  /** The limit on arcs is this many times the limit on nodes. */
  public static final int ARCS_PER_NODE = 10;

  private final ColouredNet coloured;
  private final Effort effort;
  private final PossibleColours possible;
  private final NetBuilder net;
  private final Multiset scratch = new Multiset();

  /** For each coloured place, the copy of each entry of its possible colours. */
  private final int[][] copies;

  private Unfolding(ColouredNet coloured, long maxNodes, Effort effort) {
    this.coloured = coloured;
    this.effort = effort;
    possible = new PossibleColours(coloured, maxNodes, effort);
    net = Net.builder(coloured.name());
    copies = new int[coloured.places().size()][];
  }

  /** Unfolds within {@link #MAX_NODES}, or throws {@link TooLargeException}. */
  public static Net of(ColouredNet net, Effort effort) {
    return of(net, MAX_NODES, effort);
  }

  /** Unfolds within the given limit, or throws {@link TooLargeException}. */
  public static Net of(ColouredNet net, long maxNodes, Effort effort) {
    Unfolding unfolding = new Unfolding(net, maxNodes, effort);
    for (int p = 0; p < net.places().size(); p++) {
      unfolding.place(p);
    }
    for (int t = 0; t < net.transitions().size(); t++) {
      unfolding.transition(t);
    }
    return unfolding.net.build();
  }

  private void place(int p) {
    Place place = coloured.places().get(p);
    Multiset held = possible.colours[p];
    Multiset initial = place.initial().evaluate(coloured.emptyBinding());
    long[] colours = new long[held.size()];
    for (int i = 0; i < colours.length; i++) {
      colours[i] = held.colour(i);
    }
    Arrays.sort(colours);
    int[] members = new int[colours.length];
    copies[p] = new int[colours.length];
    for (int i = 0; i < colours.length; i++) {
      effort.spend(30);
      members[i] = net.place(place.copyId(colours[i]), initial.get(colours[i]));
      copies[p][held.entryOf(colours[i])] = members[i];
      if (!place.name().equals(place.id())) {
        net.namePlace(members[i], place.name() + place.suffix(colours[i]));
      }
    }
    net.groupPlaces(new Nodes.Group(place.id(), place.name(), members));
  }

  private void transition(int t) {
    Transition transition = coloured.transitions().get(t);
    List<long[]> bindings = possible.bindings.set(t, List.of());
    bindings.sort(Arrays::compare);
    long[] binding = coloured.emptyBinding();
    int[] members = new int[bindings.size()];
    for (int i = 0; i < members.length; i++) {
      effort.spend(50);
      long[] colours = bindings.get(i);
      members[i] = net.transition(transition.copyId(colours));
      if (!transition.name().equals(transition.id())) {
        net.nameTransition(members[i], transition.name() + transition.suffix(colours));
      }
      transition.bind(colours, binding);
      arcs(ArcKind.INPUT, transition.inputs(), members[i], binding);
      arcs(ArcKind.OUTPUT, transition.outputs(), members[i], binding);
    }
    net.groupTransitions(new Nodes.Group(transition.id(), transition.name(), members));
  }

  private void arcs(ArcKind kind, List<Arc> arcs, int copy, long[] binding) {
    for (Arc arc : arcs) {
      scratch.clear();
      arc.tokens().addTo(scratch, 1, binding);
      effort.spend(3 + 5L * scratch.size());
      for (int i = 0; i < scratch.size(); i++) {
        int entry = possible.colours[arc.place()].entryOf(scratch.colour(i));
        net.arc(kind, copies[arc.place()][entry], copy, scratch.count(i));
      }
    }
  }
}
