package org.semiflow.net.coloured;

import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import org.semiflow.net.Effort;
import org.semiflow.net.coloured.ColouredNet.Arc;
import org.semiflow.net.coloured.ColouredNet.Step;
import org.semiflow.net.coloured.ColouredNet.Transition;

/** A marking of a coloured net, and the firing rule that changes it. It belongs to one thread. */
public final class ColouredMarking {
  private final ColouredNet net;
  private final Multiset[] tokens;
  private final @Nullable BindingSearch[] searches;
  private final long[] binding;
  private final Multiset scratch = new Multiset();

  /** The initial marking. */
  public ColouredMarking(ColouredNet net, Effort effort) {
    this.net = net;
    binding = net.emptyBinding();
    searches = new BindingSearch[net.transitions().size()];
    tokens = new Multiset[net.places().size()];
    for (int p = 0; p < tokens.length; p++) {
      tokens[p] = net.places().get(p).initial().evaluate(binding);
      effort.spend(5 + 3L * tokens[p].size());
    }
  }

  /**
   * The marking after a run, or nothing if one of its steps is not enabled. It only evaluates the
   * terms under the given bindings, and so checks a search without relying on it.
   */
  public static Optional<ColouredMarking> replay(ColouredNet net, List<Step> run, Effort effort) {
    ColouredMarking marking = new ColouredMarking(net, effort);
    for (Step step : run) {
      if (!marking.isEnabled(step, effort)) {
        return Optional.empty();
      }
      marking.fire(step, effort);
    }
    return Optional.of(marking);
  }

  /** The tokens of a place, until the next firing. */
  public Multiset tokens(int place) {
    return tokens[place];
  }

  /** The number of tokens in each place, whatever their colours. */
  public long[] totals() {
    long[] totals = new long[tokens.length];
    for (int p = 0; p < totals.length; p++) {
      totals[p] = tokens[p].total();
    }
    return totals;
  }

  public boolean isEnabled(Step step, Effort effort) {
    Transition transition = net.transitions().get(step.transition());
    long[] colours = step.colours();
    if (colours.length != transition.variables().size()) {
      return false;
    }
    for (int i = 0; i < colours.length; i++) {
      if (colours[i] < 0 || colours[i] >= transition.variables().get(i).sort().size()) {
        return false;
      }
    }
    transition.bind(colours, binding);
    return transition.guard().holds(binding) && hasInputs(transition, binding, effort);
  }

  /** Whether the transition is enabled under some binding. */
  public boolean isEnabled(int transition, Effort effort) {
    return find(transition, null, effort) != null;
  }

  /** Whether no transition is enabled under any binding. */
  public boolean isDead(Effort effort) {
    for (int t = 0; t < searches.length; t++) {
      if (isEnabled(t, effort)) {
        return false;
      }
    }
    return true;
  }

  /** Fires an enabled step. */
  public void fire(Step step, Effort effort) {
    Transition transition = net.transitions().get(step.transition());
    transition.bind(step.colours(), binding);
    move(transition.inputs(), -1, effort);
    move(transition.outputs(), 1, effort);
  }

  /** An enabled step of the transition, if there is one. */
  @Nullable Step find(int t, @Nullable SplittableRandom random, Effort effort) {
    Transition transition = net.transitions().get(t);
    BindingSearch search = searches[t];
    if (search == null) {
      search = BindingSearch.of(net, transition);
      searches[t] = search;
    }
    search.lookAt(tokens);
    boolean found =
        search.run(
            candidate -> {
              System.arraycopy(candidate, 0, binding, 0, binding.length);
              return hasInputs(transition, binding, effort);
            },
            random,
            effort);
    return found ? new Step(t, transition.colours(binding)) : null;
  }

  /** Gives one place the tokens that it has in another marking. */
  void copy(int place, ColouredMarking other) {
    tokens[place] = other.tokens[place].copy();
  }

  private boolean hasInputs(Transition transition, long[] colours, Effort effort) {
    for (Arc arc : transition.inputs()) {
      if (!tokens[arc.place()].contains(evaluate(arc, colours, effort))) {
        return false;
      }
    }
    return true;
  }

  private void move(List<Arc> arcs, long sign, Effort effort) {
    for (Arc arc : arcs) {
      Multiset moved = evaluate(arc, binding, effort);
      for (int i = 0; i < moved.size(); i++) {
        tokens[arc.place()].add(moved.colour(i), sign * moved.count(i));
      }
    }
  }

  private Multiset evaluate(Arc arc, long[] colours, Effort effort) {
    scratch.clear();
    arc.tokens().addTo(scratch, 1, colours);
    effort.spend(3 + 3L * scratch.size());
    return scratch;
  }
}
