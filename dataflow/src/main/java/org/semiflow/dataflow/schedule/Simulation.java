package org.semiflow.dataflow.schedule;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.semiflow.net.Effort;
import org.semiflow.net.Numerals;
import org.semiflow.performance.Measures;
import org.semiflow.performance.Unavailable;
import org.semiflow.performance.simulation.Experiment;

/**
 * A workflow, clustered and mapped for a set-up, and ready to be run with any seed on any thread.
 */
public final class Simulation {
  private static final double MOST_ATTEMPTS = 1e8;

  /**
   * One run.
   *
   * @param makespan in seconds
   * @param log every attempt, in the order of assignment
   * @param successes by task, how often its result was kept
   */
  public record Outcome(double makespan, long attempts, List<Attempt> log, int[] successes) {}

  private final Jobs jobs;
  private final @Nullable Heft plan;
  private final int[] sites;

  /** Throws {@link Unavailable} if retries would go on for all practical purposes for ever. */
  public Simulation(Dag dag, Setup setup, Effort effort) {
    jobs = new Jobs(dag, setup);
    boolean planned = setup.scheduler() == Scheduler.HEFT;
    Heft heft =
        planned || IntStream.of(jobs.mapped).anyMatch(site -> site < 0)
            ? Heft.plan(jobs, effort)
            : null;
    sites =
        heft == null
            ? jobs.mapped
            : IntStream.of(heft.machines()).map(machine -> jobs.siteOf[machine]).toArray();
    plan = planned ? heft : null;
    Failures failures = setup.failures();
    boolean whole = failures.retry() == Failures.Retry.NOOP && !failures.ofJobs();
    double retries =
        failures.rate() == 0
            ? 0
            : IntStream.range(0, jobs.size())
                .mapToDouble(
                    job -> Math.pow(1 - failures.rate(), whole ? -jobs.tasks.count(job) : -1) - 1)
                .sum();
    if (retries > MOST_ATTEMPTS) {
      throw new Unavailable(
          "at this failure rate, the jobs would be tried again about "
              + Numerals.real(retries)
              + " times");
    }
  }

  public int jobs() {
    return jobs.size();
  }

  public Outcome run(long seed, Effort effort) {
    return new Enactment(jobs, sites, plan, seed, true).run(effort);
  }

  /** A confidence interval for the mean makespan; one value if nothing is left to chance. */
  public Measures.Range makespan(Experiment experiment, int threads, Supplier<Effort> meters) {
    if (!jobs.setup.isRandom()) {
      return Measures.Range.of(
          new Enactment(jobs, sites, plan, 0, false).run(meters.get()).makespan);
    }
    double[] makespans = new double[experiment.replications()];
    experiment.replicate(
        threads,
        meters,
        (run, effort) ->
            makespans[run] =
                new Enactment(jobs, sites, plan, experiment.seed(run), false).run(effort).makespan);
    return experiment.interval(makespans);
  }

  /**
   * Seconds that no schedule of these jobs beats: their longest chain, or their work over all
   * machines.
   */
  public double lowerBound() {
    return new Optimum(jobs).lowerBound() / 1000;
  }

  /**
   * The best schedule, as far as the solver gets in the time.
   *
   * @throws Unavailable if the set-up is not one that the solver models
   */
  public Optimum.Found optimum(double seconds, int threads) {
    return new Optimum(jobs).solve(seconds, threads);
  }
}
