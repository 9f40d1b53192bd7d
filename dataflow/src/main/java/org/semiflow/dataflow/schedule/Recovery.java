package org.semiflow.dataflow.schedule;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.collections.impl.list.mutable.primitive.IntArrayList;

/** The failure generator and monitor of one run, and the retries that follow a failure. */
final class Recovery {
  private final Jobs jobs;
  private final Failures failures;
  private final SplittableRandom random;

  /** By scope, the tries and the failures that were seen. */
  private final Map<Integer, long[]> seen = new HashMap<>();

  private final BitSet failed = new BitSet();

  /** By task that waits to be tried again, its retry. */
  private final Map<Integer, Attempt> retries = new HashMap<>();

  private final int[] widths;

  /** By task, how often its result was kept. */
  final int[] successes;

  Recovery(Jobs jobs, SplittableRandom random) {
    this.jobs = jobs;
    this.random = random;
    failures = jobs.setup.failures();
    successes = new int[jobs.dag.size()];
    widths = new int[jobs.dag.depth() + 1];
    IntStream.of(jobs.dag.levels).forEach(level -> widths[level]++);
  }

  /** Draws the fate of an attempt's tasks. One whose parent has failed fails too. */
  void draw(Attempt attempt) {
    if (failures.rate() == 0) {
      return;
    }
    long[] counts = counts(attempt);
    boolean whole = failures.ofJobs() && random.nextDouble() < failures.rate();
    for (int task : attempt.tasks) {
      boolean own = failures.ofJobs() ? whole : random.nextDouble() < failures.rate();
      counts[0]++;
      counts[1] += own ? 1 : 0;
      failed.set(
          task, own || (attempt.failed > 0 && jobs.dag.parents.of(task).anyMatch(failed::get)));
      attempt.failed += failed.get(task) ? 1 : 0;
    }
  }

  private long[] counts(Attempt attempt) {
    int scope =
        failures.monitor() == Failures.Scope.LEVEL
            ? attempt.level
            : failures.monitor() == Failures.Scope.MACHINE ? attempt.machine : 0;
    return seen.computeIfAbsent(scope, absent -> new long[2]);
  }

  /** Whether a task of a finished attempt need not run again. */
  boolean keeps(Attempt attempt, int task) {
    return attempt.failed == 0
        || (!failed.get(task)
            && (failures.retry() == Failures.Retry.SR || failures.retry() == Failures.Retry.DR));
  }

  /**
   * Keeps what may be kept of an attempt, adds the retries that are ready now, and counts the kept.
   */
  int settle(Attempt attempt, List<Attempt> ready) {
    IntArrayList again = new IntArrayList(0);
    for (int task : attempt.tasks) {
      if (!keeps(attempt, task)) {
        again.add(task);
      } else if (++successes[task] > 0 && attempt.retry) {
        retries.remove(task);
        jobs.dag
            .children
            .of(task)
            .mapToObj(retries::get)
            .filter(
                next ->
                    next != null
                        && next.job == attempt.job
                        && next.blockers > 0
                        && --next.blockers == 0)
            .forEach(ready::add);
      }
    }
    for (int start = 0, size = again.isEmpty() ? 0 : size(attempt, again.size());
        start < again.size();
        start += size) {
      Attempt retry =
          new Attempt(
              attempt.job,
              IntStream.range(start, Math.min(again.size(), start + size))
                  .map(again::get)
                  .toArray(),
              attempt.level,
              true);
      IntStream.of(retry.tasks).forEach(task -> retries.put(task, retry));
      retry.blockers =
          (int)
              IntStream.of(retry.tasks)
                  .flatMap(jobs.dag.parents::of)
                  .filter(parent -> successes[parent] == 0 && !retry.equals(retries.get(parent)))
                  .count();
      if (retry.blockers == 0) {
        ready.add(retry);
      }
    }
    return attempt.tasks.length - again.size();
  }

  private int size(Attempt attempt, int tasks) {
    if (failures.retry() == Failures.Retry.NOOP || failures.retry() == Failures.Retry.SR) {
      return tasks;
    } else if (failures.ofJobs()) {
      return Math.min(tasks, (widths[attempt.level] - 1) / jobs.speeds.length + 1);
    }
    double overhead =
        Stream.of(Overhead.values())
            .mapToDouble(each -> jobs.mean(each, attempt.level, 0, false))
            .sum();
    long[] counts = counts(attempt);
    return Math.min(
        tasks,
        Failures.bestSize(
            jobs.work(attempt.tasks) / attempt.tasks.length,
            overhead,
            (double) counts[1] / (double) counts[0]));
  }
}
