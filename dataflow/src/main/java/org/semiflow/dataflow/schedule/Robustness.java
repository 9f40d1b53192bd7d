package org.semiflow.dataflow.schedule;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/**
 * What happens to the makespan when one overhead, or only a scheduler's estimate of it, is
 * multiplied by a weight.
 *
 * @param actual the makespan with the overhead multiplied, over that without
 * @param estimated the same with only the estimate multiplied
 */
public record Robustness(
    Scheduler scheduler, Overhead overhead, double weight, double actual, double estimated) {
  /** A row for each scheduler, each weight, transfers, and each overhead that the set-up has. */
  public static List<Robustness> of(
      Setup setup, double[] weights, ToDoubleFunction<Setup> makespan) {
    Set<Overhead> overheads = EnumSet.of(Overhead.TRANSFER);
    overheads.addAll(setup.overheads().keySet());
    List<Robustness> rows = new ArrayList<>();
    for (Scheduler scheduler : Scheduler.values()) {
      Setup base = setup.with(scheduler);
      double plain = makespan.applyAsDouble(base);
      for (Overhead overhead : overheads) {
        Overhead.Length old = setup.length(overhead);
        for (double weight : weights) {
          Setup longer =
              base.with(
                  overhead,
                  new Overhead.Length(
                      old.usual(), old.byLevel(), old.weight() * weight, old.belief()));
          Setup misjudged =
              base.with(
                  overhead,
                  new Overhead.Length(
                      old.usual(), old.byLevel(), old.weight(), old.belief() * weight));
          rows.add(
              new Robustness(
                  scheduler,
                  overhead,
                  weight,
                  makespan.applyAsDouble(longer) / plain,
                  makespan.applyAsDouble(misjudged) / plain));
        }
      }
    }
    return rows;
  }
}
