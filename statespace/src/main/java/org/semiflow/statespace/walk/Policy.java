package org.semiflow.statespace.walk;

import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;

/** Chooses the steps of one run. */
interface Policy {
  /** One of the enabled transitions, of which there is at least one. */
  int choose(Walker walker);

  /** How often, from 1 up to {@code most}, the transition that was just chosen fires. */
  default int take(int transition, int most) {
    return most;
  }

  /** The best of a few enabled transitions drawn at random, or of all if there are no more. */
  static Policy tournament(SplittableRandom random, int entrants, IntToLongFunction score) {
    return walker -> {
      int count = walker.enabledCount();
      int start = random.nextInt(count);
      int best = walker.enabled(start);
      long top = score.applyAsLong(best);
      boolean all = count <= entrants && random.nextInt(4 * entrants) > 0;
      for (int i = 1; i < Math.min(entrants, count); i++) {
        int rival = walker.enabled(all ? (start + i) % count : random.nextInt(count));
        long points = score.applyAsLong(rival);
        if (points > top) {
          top = points;
          best = rival;
        }
      }
      walker.work += Math.min(entrants, count) / 2;
      return best;
    };
  }

  /** Fires the last transition again while it stays enabled, up to about so many times. */
  default Policy repeating(SplittableRandom random, int times) {
    return walker ->
        walker.last() >= 0 && walker.isEnabled(walker.last()) && random.nextInt(times) > 0
            ? walker.last()
            : choose(walker);
  }
}
