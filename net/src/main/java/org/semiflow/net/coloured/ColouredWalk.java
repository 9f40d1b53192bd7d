package org.semiflow.net.coloured;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import org.semiflow.net.Effort;
import org.semiflow.net.coloured.ColouredNet.Arc;
import org.semiflow.net.coloured.ColouredNet.Step;
import org.semiflow.net.coloured.ColouredNet.Transition;

/**
 * A seeded random walk on a coloured net itself, for nets too large to unfold.
 *
 * <p>A step picks an enabled transition uniformly, and then a binding by matching tokens from a
 * random start. Each enabled binding can be picked, though not all with the same chance. A walk
 * keeps its run, so restart it now and then. Once its {@link Effort} has stopped it, it must be
 * restarted before further use.
 */
public final class ColouredWalk {
  private final ColouredNet net;
  private final Effort effort;
  private final SplittableRandom random;
  private final ColouredMarking initial;
  private final ColouredMarking marking;
  private final List<Step> run = new ArrayList<>();
  private final int[] order;

  /** For each place, the transitions that take from it. */
  private final BitSet[] consumers;

  /** The transitions found disabled, none of whose input places has been fed since. */
  private final BitSet disabled = new BitSet();

  private final BitSet changedPlaces = new BitSet();

  public ColouredWalk(ColouredNet net, long seed, Effort effort) {
    this.net = net;
    this.effort = effort;
    random = new SplittableRandom(seed);
    initial = new ColouredMarking(net, effort);
    marking = new ColouredMarking(net, effort);
    order = new int[net.transitions().size()];
    consumers = new BitSet[net.places().size()];
    for (int p = 0; p < consumers.length; p++) {
      consumers[p] = new BitSet();
    }
    for (int t = 0; t < order.length; t++) {
      order[t] = t;
      for (Arc arc : net.transitions().get(t).inputs()) {
        consumers[arc.place()].set(t);
      }
    }
  }

  /** Fires a random enabled step; false if the marking is dead. */
  public boolean step() {
    for (int i = 0; i < order.length; i++) {
      int pick = random.nextInt(i, order.length);
      int transition = order[pick];
      order[pick] = order[i];
      order[i] = transition;
      if (step(transition)) {
        return true;
      }
    }
    return false;
  }

  /** Fires the transition under a random binding; false if it is disabled. */
  public boolean step(int transition) {
    Step step = find(transition, random);
    if (step == null) {
      return false;
    }
    Transition fired = net.transitions().get(transition);
    for (Arc arc : fired.inputs()) {
      changedPlaces.set(arc.place());
    }
    for (Arc arc : fired.outputs()) {
      changedPlaces.set(arc.place());
      disabled.andNot(consumers[arc.place()]);
    }
    marking.fire(step, effort);
    run.add(step);
    return true;
  }

  /** Goes back to the initial marking. */
  public void restart() {
    for (int p = changedPlaces.nextSetBit(0); p >= 0; p = changedPlaces.nextSetBit(p + 1)) {
      marking.copy(p, initial);
      effort.spend(5L + initial.tokens(p).size());
    }
    changedPlaces.clear();
    disabled.clear();
    run.clear();
  }

  /** The number of tokens in each coloured place: a marking of the {@link Skeleton}. */
  public long[] totals() {
    return marking.totals();
  }

  /** Whether the transition is enabled under some binding. */
  public boolean isEnabled(int transition) {
    return find(transition, null) != null;
  }

  public boolean isDead() {
    for (int transition = 0; transition < order.length; transition++) {
      if (isEnabled(transition)) {
        return false;
      }
    }
    return true;
  }

  /** The number of steps since the last restart. */
  public int length() {
    return run.size();
  }

  /**
   * The steps since the last restart. {@link ColouredNet#id} prints them, and {@link
   * ColouredMarking#replay} checks them.
   */
  public List<Step> run() {
    return List.copyOf(run);
  }

  private @Nullable Step find(int transition, @Nullable SplittableRandom chance) {
    effort.spend(1);
    Step step = disabled.get(transition) ? null : marking.find(transition, chance, effort);
    disabled.set(transition, step == null);
    return step;
  }
}
