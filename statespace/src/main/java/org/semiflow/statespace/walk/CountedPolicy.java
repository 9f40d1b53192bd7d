package org.semiflow.statespace.walk;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.Function;
import org.semiflow.net.SparseVector;

/**
 * Spends given firing counts in a random order (Wimmel and Wolf 2011). When none of those that are
 * left can fire, it asks for new counts; without any, it takes a few random steps.
 */
final class CountedPolicy implements Policy {
  private final SplittableRandom random;
  private final Function<Walker, SparseVector> planner;
  private final long[] left;
  private final int persistence;
  private int[] planned = new int[0];
  private int plannedCount;
  private int randomSteps;
  private int plans;
  private boolean straying;

  /** {@code left} is scratch space for each transition. */
  CountedPolicy(
      SparseVector counts,
      Function<Walker, SparseVector> planner,
      long[] left,
      SplittableRandom random) {
    this.random = random;
    this.planner = planner;
    this.left = left;
    persistence = 1 << (6 * random.nextInt(4));
    Arrays.fill(left, 0);
    adopt(counts);
  }

  private void adopt(SparseVector counts) {
    for (int t : planned) {
      left[t] = 0;
    }
    planned = counts.support();
    plannedCount = planned.length;
    for (int i = 0; i < counts.size(); i++) {
      left[counts.index(i)] = counts.value(i);
    }
  }

  @Override
  public int choose(Walker walker) {
    int t = randomSteps > 0 ? -1 : next(walker);
    if (t < 0 && randomSteps == 0) {
      adopt(planner.apply(walker));
      t = next(walker);
      // Greedy plans can go round in circles, so stray more and more.
      randomSteps = t < 0 || random.nextInt(4) == 0 ? 1 + random.nextInt(1 + ++plans) : 0;
    }
    straying = t < 0;
    if (straying) {
      randomSteps--;
      return walker.enabled(random.nextInt(walker.enabledCount()));
    }
    left[t]--;
    return t;
  }

  @Override
  public int take(int transition, int most) {
    int more = straying ? 0 : (int) Math.min(most - 1, left[transition]);
    left[transition] -= more;
    return straying ? most : 1 + more;
  }

  private int next(Walker walker) {
    int last = walker.last();
    if (last >= 0 && left[last] > 0 && walker.isEnabled(last) && random.nextInt(persistence) > 0) {
      return last;
    }
    boolean byPlan = plannedCount < walker.enabledCount();
    int count = byPlan ? plannedCount : walker.enabledCount();
    int at = count == 0 ? 0 : random.nextInt(count);
    for (int i = 0; i < count; i++) {
      int t = byPlan ? planned[at] : walker.enabled(at);
      if (left[t] > 0 && walker.isEnabled(t)) {
        walker.work += i / 4;
        return t;
      }
      at = at + 1 == count ? 0 : at + 1;
    }
    walker.work += count / 4;
    return -1;
  }
}
