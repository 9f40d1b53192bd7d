package org.semiflow.benchmarks;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.semiflow.net.Effort;
import org.semiflow.statespace.BreadthFirstSearch;
import org.semiflow.statespace.Observer;
import org.semiflow.statespace.Reduction;
import org.semiflow.statespace.packed.Layout;

/** A whole breadth-first search. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(
    value = 1,
    jvmArgsAppend = {"-XX:+UseSerialGC", "-XX:+UseTransparentHugePages", "-Xms2g"})
@SuppressWarnings("NullAway.Init") // JMH sets the fields
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class SearchBenchmark {
  @Param({"kanban:5", "philosophers:13"})
  String net;

  @Param({"1", "2"})
  int threads;

  private Layout layout;

  @Setup
  public void pack() {
    layout = Nets.layout(net);
  }

  @Benchmark
  public long search() {
    return BreadthFirstSearch.run(
            layout,
            Reduction.NONE,
            Observer.NONE,
            BreadthFirstSearch.Trail.NONE,
            Effort.unlimited(threads))
        .stored();
  }
}
