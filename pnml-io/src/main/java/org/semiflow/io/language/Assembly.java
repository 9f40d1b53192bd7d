package org.semiflow.io.language;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.semiflow.net.Annotations;
import org.semiflow.net.InputException;
import org.semiflow.net.Legend;
import org.semiflow.net.Model;
import org.semiflow.net.Net;
import org.semiflow.net.NetBuilder;
import org.semiflow.net.Nodes;
import org.semiflow.net.Specification;
import org.semiflow.net.Timing;

/** The net that a model is compiled into. */
final class Assembly {
  static final int MOST_NODES = 5_000_000;

  final NetBuilder net;
  final Frame frame = new Frame();
  final Map<Integer, Timing> timings = new HashMap<>();
  final Legend legend = new Legend(new HashMap<>(), new HashMap<>());

  /** The places in which processes have ended, and those in which they have failed. */
  final List<String> ends = new ArrayList<>();

  final List<String> failures = new ArrayList<>();
  int processes;
  private final List<Nodes.Group> actions = new ArrayList<>();
  private int nodes;

  Assembly(String name) {
    net = Net.builder(name);
  }

  /** Refuses so many more nodes, if they would be too many. */
  void requireRoom(double more) {
    InputException.require(
        nodes + more <= MOST_NODES, "a model has at most 5,000,000 places and transitions");
  }

  int place(String id, long tokens, Legend.Role role) {
    requireRoom(1);
    nodes++;
    int place = net.place(id, tokens);
    if (role != Legend.Role.PLAIN) {
      legend.roles().put(place, role);
    }
    return place;
  }

  /** Adds a transition for each case of an action. */
  int[] action(String id, int cases) {
    requireRoom(cases);
    nodes += cases;
    int[] members = new int[cases];
    for (int i = 0; i < cases; i++) {
      members[i] = net.transition(cases == 1 ? id : id + "#" + (i + 1));
      net.nameTransition(members[i], id);
    }
    actions.add(new Nodes.Group(id, id, members));
    return members;
  }

  Model finish(String file, Map<Integer, String> claims) {
    if (processes > 0) {
      actions.forEach(net::groupTransitions);
    }
    Net built = net.legend(legend).build();
    BiFunction<List<String>, String, String> joined =
        (ids, operator) ->
            ids.stream().map(id -> "\"" + id + "\"").collect(Collectors.joining(operator));
    return Model.of(
        built,
        new Annotations(Map.of(), Map.of(), timings, List.of(), List.of()),
        new Specification(
            file,
            claims,
            ends.size() == processes ? joined.apply(ends, " & ") : "",
            joined.apply(failures, " | ")));
  }
}
