package org.semiflow.statespace.stubborn;

import org.jspecify.annotations.Nullable;
import org.semiflow.statespace.packed.Layout;
import org.semiflow.statespace.packed.Successors;

/**
 * Finds stubborn sets for reachability (Schmidt 1999): it starts from transitions of which one must
 * fire before the target can hold, and closes them under dependency. Linear in the arcs, and in the
 * target times its depth.
 */
final class GoalSelector extends Selector {
  private final Target target;
  private final int[] pending;

  // Enabled transitions wait at the front of the array and go first, as they leave no choice.
  private int front;
  private int back;
  private int found;

  GoalSelector(StubbornSets owner, Layout layout, Successors all, Target target) {
    super(owner, layout, all);
    this.target = target;
    pending = new int[seenTransition.length];
  }

  @Override
  int reduce(int[] enabled, int count) {
    front = 0;
    back = pending.length;
    found = 0;
    seed(target);
    work += target.size;
    while (found < count && (front > 0 || back < pending.length)) {
      if (front > 0) {
        for (int group : dependencies.disturbed[pending[--front]]) {
          add(group);
        }
      } else {
        add(scapegoat(pending[back++]));
      }
    }
    int kept = 0;
    for (int i = 0; i < count; i++) {
      if (seenTransition[enabled[i]] == stamp) {
        enabled[kept++] = enabled[i];
      }
    }
    return kept;
  }

  /** Every part of a disjunction must stay false, and one part of a conjunction. */
  private void seed(Target goal) {
    if (goal.group >= 0) {
      add(goal.group);
    } else if (goal.isSum()) {
      addAll(goal.helpers());
    } else if (goal.all) {
      Target part = lightest(goal);
      if (part != null) {
        seed(part);
      }
    } else {
      for (Target part : goal.parts) {
        seed(part);
      }
    }
  }

  /** The false part of a conjunction that seems to bring in least. */
  private @Nullable Target lightest(Target conjunction) {
    Target best = null;
    long least = Long.MAX_VALUE;
    for (int i = 0; i < conjunction.parts.length && least > 0; i++) {
      long weight = weight(conjunction.parts[i]);
      if (weight < least) {
        least = weight;
        best = conjunction.parts[i];
      }
    }
    return best;
  }

  /** A guess at what seeding with a goal costs, or the largest number if the goal holds. */
  private long weight(Target goal) {
    if (goal.parts.length == 0) {
      if (goal.distance(packed, at) == 0) {
        return Long.MAX_VALUE;
      }
      return goal.group >= 0 ? weight(goal.group) : goal.isSum() ? 4L * goal.helpers().length : 0;
    }
    long total = goal.all ? Long.MAX_VALUE : 0;
    for (Target part : goal.parts) {
      long weight = weight(part);
      if (weight == (goal.all ? 0 : Long.MAX_VALUE)) {
        return weight;
      }
      total = goal.all ? Math.min(total, weight) : total + weight;
    }
    return total;
  }

  private void add(int group) {
    if (seenGroup[group] != stamp) {
      seenGroup[group] = stamp;
      addAll(dependencies.members[group]);
    }
  }

  private void addAll(int[] transitions) {
    for (int t : transitions) {
      if (seenTransition[t] != stamp) {
        seenTransition[t] = stamp;
        if (isEnabled(t)) {
          found++;
          pending[front++] = t;
        } else {
          pending[--back] = t;
        }
      }
    }
    work += transitions.length;
  }
}
