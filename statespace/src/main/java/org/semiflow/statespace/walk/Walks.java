package org.semiflow.statespace.walk;

import java.util.ArrayList;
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
  private static final int MOST_RECALLED = 1 << 16;
  private static final int MOST_ARCHIVED = 64;
  private static final int LONGEST_ARCHIVED = 1 << 18;
  private static final int[] NO_STEPS = {};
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

  private final Net net;

  private final Walker walker;
  private final Steering steering;
  private final double[] lengthCost = new double[LONGEST_LOG - SHORTEST_LOG + 1];

  private Condition wantedDead = Condition.of(false);
  private long[] peaks = new long[0];
  private long total;

  /** Runs that ended in something new, from near whose ends later ones set out. */
  private final List<int[]> archive = new ArrayList<>();

  private final SplittableRandom random;

  /** The firings before the walker's own run. */
  private int[] lead = NO_STEPS;

  public Walks(Net net, long seed) {
    this.net = net;
    walker = new Walker(net, List.of());
    random = new SplittableRandom(seed);
    steering = new Steering(walker, random);
  }

  /** Says what to look for from now on: conditions, peaks of sums, and which dead markings. */
  public void watch(List<Condition> conditions, List<SparseVector> sums, Condition dead) {
    walker.watch = new Watch(net, conditions, sums);
    walker.restart();
    wantedDead = dead;
    peaks = new long[sums.size()];
    Arrays.fill(peaks, Long.MIN_VALUE);
  }

  /** The greatest value that a watched sum has had. */
  public long peak(int sum) {
    return peaks[sum];
  }

  /** The last run, or the start of a long one. */
  public int[] lastRun() {
    return firstSteps(lead.length + Math.min(MOST_RECALLED, walker.steps()));
  }

  /** One run. Guided policies steer for the focus. */
  public Finds walk(Supplier<Condition> focus, Effort effort) {
    int scale =
        Steering.cheapest(
            lengthCost, Long.SIZE - Long.numberOfLeadingZeros(1 + (total >> (SHORTEST_LOG + 4))));
    long before = effort.spent();
    restart();
    steering.begin(focus);
    Finds finds = run(1 << (SHORTEST_LOG + scale), effort);
    long work = effort.spent() - before;
    total += work;
    lengthCost[scale] += (double) work;
    steering.end(work, finds.trace.prefix().length > 0);
    return finds;
  }

  /** One run that spends these firing counts, and then plans its own way to the focus. */
  public Finds follow(SparseVector firings, Condition focus, Effort effort) {
    double steps = 16;
    for (int i = 0; i < firings.size(); i++) {
      steps += 1.25 * (double) firings.value(i);
    }
    lead = NO_STEPS;
    walker.restart();
    steering.follow(firings, focus);
    return run((int) Math.min(steps, 1 << LONGEST_LOG), effort);
  }

  /**
   * Half of the runs go on from an archived one (after Ecoffet et al., "First return, then
   * explore", 2021).
   */
  private void restart() {
    lead = NO_STEPS;
    if (archive.isEmpty() || random.nextBoolean()) {
      walker.restart();
      return;
    }
    int[] earlier =
        archive.get(archive.size() - 1 - random.nextInt(1 + random.nextInt(archive.size())));
    lead =
        Arrays.copyOf(
            earlier, earlier.length - random.nextInt(1 + (earlier.length >> random.nextInt(12))));
    long[] marking = net.initialMarking();
    for (int transition : lead) {
      net.fire(marking, transition);
    }
    walker.work += lead.length;
    walker.restart(marking);
  }

  private int[] firstSteps(int steps) {
    int[] fired = Arrays.copyOf(lead, steps);
    if (steps > lead.length) {
      System.arraycopy(
          walker.run(0, steps - lead.length), 0, fired, lead.length, steps - lead.length);
    }
    return fired;
  }

  private Finds run(int length, Effort effort) {
    // Planning can make steps dear, so a run ends by its work too.
    long end =
        effort.spent()
            + 2 * walker.work
            + 64L * length
            + 16 * (net.transitionCount() + total / 256);
    Map<Integer, Integer> met = new LinkedHashMap<>();
    Map<Integer, Integer> raised = new LinkedHashMap<>();
    int useful = 0;
    int novel = 0;
    // A restart costs a pass over the net, which a shorter run would not repay.
    int least = net.transitionCount() / 16 + lead.length / 8;
    while (true) {
      useful = observe(met, raised) ? steps() : useful;
      effort.spend(2 + walker.takeWork());
      if (!walker.canMove() || walker.moves() >= Math.max(least, length) || effort.spent() > end) {
        break;
      }
      int transition = steering.choose();
      walker.fire(transition, steering.times(transition));
      novel = walker.firings[transition] == 1 ? steps() : novel;
    }
    boolean dead = walker.enabledCount() == 0 && wantedDead.holds(walker.marking);
    novel = Math.max(novel, useful);
    if (novel > lead.length && novel <= LONGEST_ARCHIVED) {
      if (archive.size() == MOST_ARCHIVED) {
        archive.remove(random.nextInt(MOST_ARCHIVED / 2));
      }
      archive.add(firstSteps(novel));
    }
    return new Finds(Trace.of(firstSteps(dead ? steps() : useful)), met, raised, dead);
  }

  private int steps() {
    return lead.length + walker.steps();
  }

  private boolean observe(Map<Integer, Integer> met, Map<Integer, Integer> raised) {
    Watch watch = walker.watch;
    boolean found = false;
    for (int condition = watch.nextMet(); condition >= 0; condition = watch.nextMet()) {
      met.put(condition, steps());
      found = true;
    }
    for (int sum = 0; sum < watch.sumCount(); sum++) {
      if (watch.sum(sum) > peaks[sum]) {
        peaks[sum] = watch.sum(sum);
        raised.put(sum, steps());
        found = true;
      }
    }
    return found;
  }
}
