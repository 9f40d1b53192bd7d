package org.semiflow.statespace.walk;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.semiflow.net.Condition;
import org.semiflow.net.SparseVector;

/**
 * Chooses the moves of a walker. Each run has its own policy, and those that succeed get more
 * effort.
 */
public final class Steering {
  private enum Style {
    UNIFORM,
    FAVOURITES,
    RAREST,
    NEWEST,
    OLDEST,
    GRADIENT,
    PLANNED
  }

  private static final Style[] STYLES = Style.values();

  private final Walker walker;
  private final SplittableRandom random;
  private final double[] costs = new double[STYLES.length];
  private final int[] wins = new int[STYLES.length];
  private @Nullable RelaxedPlan plan;
  private long[] scratch = new long[0];
  private Policy policy = at -> at.enabled(0);
  private int style;

  /** The most firings in a move of this run, and whether a move takes all that it can. */
  private int stride;

  private boolean greedy;

  public Steering(Walker walker, SplittableRandom random) {
    this.walker = walker;
    this.random = random;
    // Guided policies take a pass over the net to set up, so the blind ones go first.
    Arrays.setAll(
        costs, i -> STYLES[i].compareTo(Style.GRADIENT) < 0 ? 0 : walker.net.arcCount() / 4.0);
  }

  /** Draws the policy of a new run. Guided policies steer for the focus. */
  public void begin(Supplier<Condition> focus) {
    style = cheapest(costs, costs.length);
    drawStride();
    int entrants = 2 << random.nextInt(6);
    long salt = random.nextLong();
    policy =
        switch (STYLES[style]) {
          case UNIFORM -> Policy.tournament(random, 1, t -> 0);
          case FAVOURITES -> Policy.tournament(random, entrants, t -> Walker.scramble(t + salt));
          case RAREST -> Policy.tournament(random, entrants, t -> -walker.firings[t]);
          case NEWEST -> Policy.tournament(random, entrants, t -> walker.since[t]);
          case OLDEST -> Policy.tournament(random, entrants, t -> -walker.since[t]);
          case GRADIENT ->
              Policy.tournament(random, 4 * entrants, new Gradient(focus.get(), walker, random));
          case PLANNED -> counted(SparseVector.ZERO, focus.get());
        };
    if (STYLES[style] != Style.PLANNED && stride == 1 && random.nextInt(3) == 0) {
      policy = policy.repeating(random, 2 << random.nextInt(8));
    }
  }

  /** Begins a run that spends these firing counts, and then plans its own way to the focus. */
  void follow(SparseVector firings, Condition focus) {
    drawStride();
    policy = counted(firings, focus);
  }

  private void drawStride() {
    stride =
        switch (random.nextInt(4)) {
          case 0 -> 1;
          case 1 -> 2 << random.nextInt(12);
          default -> 1 << (12 + random.nextInt(10));
        };
    greedy = random.nextInt(3) > 0;
  }

  private Policy counted(SparseVector firings, Condition focus) {
    RelaxedPlan planner = plan == null ? new RelaxedPlan(walker.net, random) : plan;
    plan = planner;
    scratch = scratch.length == 0 ? new long[walker.net.transitionCount()] : scratch;
    return new CountedPolicy(firings, at -> planner.toward(focus, at), scratch, random);
  }

  /** One of the enabled transitions, of which there is at least one. */
  public int choose() {
    return policy.choose(walker);
  }

  /** How often the transition that was just chosen should fire. */
  public int times(int transition) {
    int most = stride == 1 ? 1 : walker.leap(transition, stride);
    return most == 1 ? 1 : policy.take(transition, greedy ? most : 1 + random.nextInt(most));
  }

  /** Tells what the run that {@link #begin} began has cost, and whether it found something. */
  public void end(long work, boolean success) {
    wins[style] += success ? 1 : 0;
    costs[style] += (double) (1 + work) / Math.sqrt(1 + Math.min(8, wins[style]));
  }

  static int cheapest(double[] costs, int among) {
    int best = 0;
    for (int i = 1; i < Math.min(among, costs.length); i++) {
      best = costs[i] < costs[best] ? i : best;
    }
    return best;
  }
}
