package org.semiflow.net.coloured;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.semiflow.net.Effort;
import org.semiflow.net.coloured.ColouredNet.Arc;
import org.semiflow.net.coloured.ColouredNet.Step;
import org.semiflow.net.coloured.ColouredNet.Transition;

/**
 * Over-approximates the colours that each place can ever hold, and the bindings that can ever be
 * enabled, by firing without ever taking a token away.
 *
 * <p>This is the colour fixpoint of Bilgram et al., <i>Improvements in Unfolding of Colored Petri
 * Nets</i> (2021), on explicit sets. It is evaluated semi-naively, as in Datalog: a search always
 * matches some demand with a colour that is new to it, so no binding is found twice.
 */
final class PossibleColours {
  /** For each place, a token of each possible colour. */
  final Multiset[] colours;

  /** For each transition, the colours of its variables in each possible binding. */
  final List<List<long[]>> bindings = new ArrayList<>();

  private final ColouredNet net;
  private final Effort effort;
  private final long maxNodes;
  private final Multiset scratch = new Multiset();

  /** Bindings that meet their demands, by the place and colour that they still lack. */
  private final List<Map<Long, List<Step>>> waiting = new ArrayList<>();

  private final Deque<Step> woken = new ArrayDeque<>();
  private long nodes;
  private long arcs;
  private boolean grown;

  PossibleColours(ColouredNet net, long maxNodes, Effort effort) {
    this.net = net;
    this.effort = effort;
    this.maxNodes = maxNodes;
    colours = new Multiset[net.places().size()];
    long[] binding = net.emptyBinding();
    for (int p = 0; p < colours.length; p++) {
      colours[p] = new Multiset();
      waiting.add(new HashMap<>());
      produce(p, net.places().get(p).initial(), binding);
    }
    List<Rule> rules = new ArrayList<>();
    for (int t = 0; t < net.transitions().size(); t++) {
      bindings.add(new ArrayList<>());
      rules.add(new Rule(t));
    }
    do {
      grown = false;
      for (Rule rule : rules) {
        rule.findNewBindings();
      }
      for (Step step = woken.poll(); step != null; step = woken.poll()) {
        net.transitions().get(step.transition()).bind(step.colours(), binding);
        consider(step, binding);
      }
    } while (grown);
  }

  private final class Rule implements BindingSearch.Visitor {
    private final int transition;
    private final BindingSearch search;

    /** For each demand, how many colours of its place earlier searches have seen. */
    private final int[] seen;

    private boolean started;

    Rule(int transition) {
      this.transition = transition;
      search = BindingSearch.of(net, net.transitions().get(transition));
      seen = new int[search.demands.size()];
    }

    void findNewBindings() {
      search.lookAt(colours);
      effort.spend(1L + seen.length);
      if (!started && seen.length == 0) {
        search.run(this, null, effort);
      }
      started = true;
      for (int d = 0; d < seen.length; d++) {
        int now = search.to[d];
        if (seen[d] < now) {
          search.from[d] = seen[d];
          search.run(this, null, effort);
          search.from[d] = 0;
          search.to[d] = seen[d];
          seen[d] = now;
        }
      }
    }

    @Override
    public boolean visit(long[] binding) {
      count(1, 0);
      consider(new Step(transition, net.transitions().get(transition).colours(binding)), binding);
      return false;
    }
  }

  private void consider(Step step, long[] binding) {
    Transition transition = net.transitions().get(step.transition());
    long degree = 0;
    for (Arc arc : transition.inputs()) {
      evaluate(arc.tokens(), binding);
      degree += scratch.size();
      for (int i = 0; i < scratch.size(); i++) {
        if (colours[arc.place()].entryOf(scratch.colour(i)) < 0) {
          waiting
              .get(arc.place())
              .computeIfAbsent(scratch.colour(i), c -> new ArrayList<>())
              .add(step);
          return;
        }
      }
    }
    bindings.get(step.transition()).add(step.colours());
    for (Arc arc : transition.outputs()) {
      produce(arc.place(), arc.tokens(), binding);
      degree += scratch.size();
    }
    count(0, degree);
  }

  private void produce(int place, Bag tokens, long[] binding) {
    evaluate(tokens, binding);
    for (int i = 0; i < scratch.size(); i++) {
      long colour = scratch.colour(i);
      if (colours[place].entryOf(colour) < 0) {
        count(1, 0);
        colours[place].add(colour, 1);
        grown = true;
        List<Step> ready = waiting.get(place).remove(colour);
        if (ready != null) {
          woken.addAll(ready);
        }
      }
    }
  }

  private void evaluate(Bag tokens, long[] binding) {
    scratch.clear();
    tokens.addTo(scratch, 1, binding);
    effort.spend(3 + 3L * scratch.size());
  }

  private void count(long moreNodes, long moreArcs) {
    nodes += moreNodes;
    arcs += moreArcs;
    if (nodes > maxNodes || arcs / Unfolding.ARCS_PER_NODE > maxNodes) {
      String limit =
          nodes > maxNodes
              ? maxNodes + " places and transitions"
              : maxNodes * Unfolding.ARCS_PER_NODE + " arcs";
      throw new TooLargeException("unfolding '" + net.name() + "' passes the limit of " + limit);
    }
  }
}
