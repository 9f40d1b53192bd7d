package org.semiflow.statespace.walk;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.semiflow.net.Condition;
import org.semiflow.net.Effort;
import org.semiflow.net.Net;
import org.semiflow.net.SparseVector;
import org.semiflow.net.Trace;

/**
 * Runs from the initial marking that watch many conditions and sums at once. Each run has its own
 * length and policy; lengths get equal effort, and policies that succeed get more. Sound for every
 * feature, as each run is real.
 */
public final class Walks {
  private static final int LONGEST_LOG = 24;
  private static final int SHORTEST_LOG = 6;

  /**
   * What one run found.
   *
   * @param trace the run, as far as its last find
   * @param met the conditions that held for the first time, each with the steps that took
   * @param raised the sums that passed their earlier {@link #peak}, likewise
   * @param dead whether it ended in a dead marking that is wanted
   */
  public record Finds(
      Trace trace, Map<Integer, Integer> met, Map<Integer, Integer> raised, boolean dead) {}

  private enum Style {
    UNIFORM,
    FAVOURITES,
    RAREST,
    NEWEST,
    OLDEST,
    GRADIENT,
    PLANNED
  }

  private final Net net;
  private final SplittableRandom random;
  private final Walker walker;
  private final RelaxedPlan plan;
  private final long[] scratch;
  private final Style[] styles = Style.values();
  private final double[] styleCost = new double[styles.length];
  private final int[] styleWins = new int[styles.length];
  private final double[] lengthCost = new double[LONGEST_LOG - SHORTEST_LOG + 1];
  private Watch watch;
  private Condition wantedDead = Condition.of(false);
  private long[] peaks = new long[0];
  private long total;

  public Walks(Net net, long seed) {
    this.net = net;
    random = new SplittableRandom(seed);
    walker = new Walker(net);
    plan = new RelaxedPlan(net, random);
    scratch = new long[net.transitionCount()];
    watch = new Watch(net, List.of(), List.of());
  }

  /** Says what to look for from now on: conditions, peaks of sums, and which dead markings. */
  public void watch(List<Condition> conditions, List<SparseVector> sums, Condition dead) {
    watch = new Watch(net, conditions, sums);
    wantedDead = dead;
    peaks = new long[sums.size()];
    Arrays.fill(peaks, Long.MIN_VALUE);
  }

  /** The greatest value that a watched sum has had. */
  public long peak(int sum) {
    return peaks[sum];
  }

  /** The whole of the last run. */
  public int[] lastRun() {
    return walker.run(walker.length());
  }

  /** One run. Guided policies steer for the focus. */
  public Finds walk(Supplier<Condition> focus, Effort effort) {
    int style = cheapest(styleCost, styleCost.length);
    int scale =
        cheapest(
            lengthCost, Long.SIZE - Long.numberOfLeadingZeros(1 + (total >> (SHORTEST_LOG + 4))));
    long before = effort.spent();
    int length = 1 << (SHORTEST_LOG + scale);
    Finds finds = run(policy(styles[style], focus), length, effort);
    long work = effort.spent() - before;
    total += work;
    lengthCost[scale] += (double) work;
    styleWins[style] += finds.trace.prefix().length > 0 ? 1 : 0;
    styleCost[style] += (double) work / Math.sqrt(1 + Math.min(8, styleWins[style]));
    return finds;
  }

  /** One run that spends these firing counts, and then plans its own way to the focus. */
  public Finds follow(SparseVector firings, Condition focus, Effort effort) {
    double steps = 16;
    for (int i = 0; i < firings.size(); i++) {
      steps += 1.25 * (double) firings.value(i);
    }
    Policy policy = new CountedPolicy(firings, at -> plan.toward(focus, at), scratch, random);
    return run(policy, (int) Math.min(steps, 1 << LONGEST_LOG), effort);
  }

  private static int cheapest(double[] costs, int among) {
    int best = 0;
    for (int i = 1; i < Math.min(among, costs.length); i++) {
      best = costs[i] < costs[best] ? i : best;
    }
    return best;
  }

  private Policy policy(Style style, Supplier<Condition> focus) {
    int entrants = 2 << random.nextInt(6);
    long salt = random.nextLong();
    Policy policy =
        switch (style) {
          case UNIFORM -> Policy.tournament(random, 1, t -> 0);
          case FAVOURITES -> Policy.tournament(random, entrants, t -> scramble(t + salt));
          case RAREST -> Policy.tournament(random, entrants, t -> -walker.firings[t]);
          case NEWEST -> Policy.tournament(random, entrants, t -> walker.since[t]);
          case OLDEST -> Policy.tournament(random, entrants, t -> -walker.since[t]);
          case GRADIENT ->
              Policy.tournament(random, 4 * entrants, new Gradient(focus.get(), walker, random));
          case PLANNED -> {
            Condition goal = focus.get();
            yield new CountedPolicy(
                SparseVector.ZERO, at -> plan.toward(goal, at), scratch, random);
          }
        };
    return style != Style.PLANNED && random.nextInt(3) == 0
        ? policy.repeating(random, 2 << random.nextInt(20))
        : policy;
  }

  private static long scramble(long value) {
    long mixed = value * 0x9E3779B97F4A7C15L;
    return (mixed ^ (mixed >>> 32)) * 0xD6E8FEB86659FD93L;
  }

  private Finds run(Policy policy, int length, Effort effort) {
    walker.restart();
    walker.work += watch.restart();
    // Planning can make steps dear, so a run ends by its work too.
    long end =
        effort.spent() + walker.work + 64L * length + 16 * (net.transitionCount() + total / 256);
    Map<Integer, Integer> met = new LinkedHashMap<>();
    Map<Integer, Integer> raised = new LinkedHashMap<>();
    int useful = 0;
    while (true) {
      useful = observe(met, raised) ? walker.length() : useful;
      effort.spend(2 + walker.work);
      walker.work = 0;
      if (walker.enabledCount() == 0 || walker.length() >= length || effort.spent() > end) {
        break;
      }
      walker.fire(policy.choose(walker), watch);
    }
    boolean dead = walker.enabledCount() == 0 && wantedDead.holds(walker.marking);
    return new Finds(Trace.of(walker.run(dead ? walker.length() : useful)), met, raised, dead);
  }

  private boolean observe(Map<Integer, Integer> met, Map<Integer, Integer> raised) {
    boolean found = false;
    for (int condition = watch.nextMet(); condition >= 0; condition = watch.nextMet()) {
      met.put(condition, walker.length());
      found = true;
    }
    for (int sum = 0; sum < watch.sumCount(); sum++) {
      if (watch.sum(sum) > peaks[sum]) {
        peaks[sum] = watch.sum(sum);
        raised.put(sum, walker.length());
        found = true;
      }
    }
    return found;
  }
}
