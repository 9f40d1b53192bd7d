package org.semiflow.logic.symbolic;

import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import org.semiflow.net.Condition;
import org.semiflow.statespace.symbolic.Forest;
import org.semiflow.statespace.symbolic.SymbolicSpace;

/**
 * Liveness and home markings, by finding terminal components one at a time (Xie and Beerel 1999):
 * the descendants of a marking form one if they can all return to it.
 */
public final class Recurrence {
  private final SymbolicSpace space;
  private final Forest forest;

  /** From these markings, no transition of the group can ever fire. */
  public record Loss(int markings, int[] group) {}

  /** A terminal component, and the markings that can reach it. */
  private record Terminal(int markings, int basin) {}

  public Recurrence(SymbolicSpace space) {
    this.space = space;
    forest = space.forest();
  }

  /** Empty if each group of transitions is live. */
  public Optional<Loss> loss(List<int[]> groups) {
    int left = groups.isEmpty() ? Forest.EMPTY : space.reachable();
    while (left != Forest.EMPTY) {
      Terminal terminal = terminal(left);
      for (int[] group : groups) {
        Condition enabled = Condition.enabled(space.net(), group);
        if (space.select(terminal.markings, enabled) == Forest.EMPTY) {
          return Optional.of(new Loss(terminal.markings, group));
        }
      }
      left = forest.difference(left, terminal.basin);
    }
    return Optional.empty();
  }

  /** The markings from which the initial one is out of reach. */
  public int irreversible() {
    int initial = space.singleton(space.net().initialMarking());
    return space.not(space.ancestors(space.reachable(), initial));
  }

  /** The markings that can be reached from every other. */
  public int homeMarkings() {
    Terminal terminal = terminal(space.reachable());
    return terminal.basin == space.reachable() ? terminal.markings : Forest.EMPTY;
  }

  /** One within a set that no firing leaves. */
  private Terminal terminal(int closed) {
    SplittableRandom random = new SplittableRandom(closed);
    int dead = forest.intersection(closed, space.dead());
    int candidates = dead == Forest.EMPTY ? closed : dead;
    while (true) {
      long[] marking =
          candidates == space.reachable()
              ? space.net().initialMarking()
              : space.pick(candidates, random);
      int ahead = space.descendants(marking);
      int basin = space.ancestors(space.reachable(), space.singleton(marking));
      candidates = forest.difference(ahead, basin);
      if (candidates == Forest.EMPTY) {
        return new Terminal(ahead, basin);
      }
    }
  }
}
