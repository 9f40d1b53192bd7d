package org.semiflow.dataflow.schedule;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.eclipse.collections.impl.list.mutable.primitive.DoubleArrayList;
import org.semiflow.net.InputException;
import org.semiflow.net.Spelling;
import org.semiflow.performance.CsvTable;
import org.semiflow.performance.Delay;

/**
 * A real execution of a workflow, from a table with a row for each job.
 *
 * @param makespan the seconds from its first time to its last
 * @param fitted a gamma distribution for each level, by the moments of each overhead that it shows
 * @param runtimes by task, the measured seconds, or NaN
 */
public record Execution(double makespan, Map<Overhead, Overhead.Length> fitted, double[] runtimes) {
  /** The columns of times, in the order of {@link Attempt#times}. */
  public static final List<String> TIMES =
      List.of("ready", "released", "assigned", "started", "finished", "noticed");

  /** By overhead, the position of the time at which it begins. */
  private static final Map<Overhead, Integer> BEGINS =
      Map.of(Overhead.ENGINE, 0, Overhead.QUEUE, 2, Overhead.POSTSCRIPT, 4);

  /** A row names its job by the id of its first task. Times that the table lacks are not fitted. */
  public static Execution read(Path file, Dag dag) {
    Map<String, Integer> tasks = new HashMap<>();
    IntStream.range(0, dag.size()).forEach(task -> tasks.put(dag.ids[task], task));
    Map<Overhead, Map<Integer, DoubleArrayList>> samples = new EnumMap<>(Overhead.class);
    DoubleSummaryStatistics span = new DoubleSummaryStatistics();
    double[] runtimes = DoubleStream.generate(() -> Double.NaN).limit(dag.size()).toArray();
    for (CsvTable.Row row : CsvTable.read(file, List.of("job", "task", "id"), TIMES)) {
      try {
        int task = Spelling.find("task", row.key(), tasks);
        double[] times =
            TIMES.stream()
                .mapToDouble(
                    column ->
                        row.cells().containsKey(column) || column.matches("started|finished")
                            ? row.amount(file, column)
                            : Double.NaN)
                .toArray();
        double[] given = DoubleStream.of(times).filter(Double::isFinite).toArray();
        InputException.require(
            Arrays.equals(given, DoubleStream.of(given).sorted().toArray()),
            "the times must ascend: " + String.join(", ", TIMES));
        DoubleStream.of(given).forEach(span);
        runtimes[task] = times[4] - times[3];
        BEGINS.forEach(
            (overhead, begins) -> {
              if (Double.isFinite(times[begins + 1] - times[begins])) {
                samples
                    .computeIfAbsent(overhead, absent -> new TreeMap<>())
                    .computeIfAbsent(dag.levels[task], absent -> new DoubleArrayList())
                    .add(times[begins + 1] - times[begins]);
              }
            });
      } catch (InputException fault) {
        throw fault.at(file.toString(), row.line());
      }
    }
    if (!(span.getMax() > span.getMin())) {
      throw new InputException(file.toString(), 0, "the table has no job that takes time");
    }
    Map<Overhead, Overhead.Length> fitted = new EnumMap<>(Overhead.class);
    samples.forEach(
        (overhead, levels) -> {
          Map<Integer, Delay> delays = new TreeMap<>();
          levels.forEach((level, values) -> delays.put(level, fit(values)));
          fitted.put(overhead, new Overhead.Length(Delay.immediate(), delays, 1, 1));
        });
    return new Execution(span.getMax() - span.getMin(), fitted, runtimes);
  }

  private static Delay fit(DoubleArrayList values) {
    double mean = values.average();
    double variance =
        DoubleStream.of(values.toArray()).map(value -> (value - mean) * (value - mean)).sum()
            / Math.max(1, values.size() - 1);
    return variance <= 1e-12 * mean * mean
        ? new Delay.Fixed(mean)
        : new Delay.Gamma(mean * mean / variance, variance / mean);
  }

  /** The workflow with the measured runtimes, if every task was a job of its own. */
  Dag calibrated(Dag dag) {
    return DoubleStream.of(runtimes).allMatch(Double::isFinite) ? dag.measured(runtimes) : dag;
  }
}
