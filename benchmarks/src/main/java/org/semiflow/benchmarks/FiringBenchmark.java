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
import org.semiflow.statespace.packed.Layout;
import org.semiflow.statespace.packed.PackedNet;

/** One step of a walk on packed markings: find the enabled transitions, and fire one. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(
    value = 1,
    jvmArgsAppend = {"-XX:+UseSerialGC", "-XX:+UseTransparentHugePages", "-Xms2g"})
@SuppressWarnings("NullAway.Init") // JMH sets the fields
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class FiringBenchmark {
  @Param({"kanban:5", "ordered-philosophers:10", "ordered-philosophers:1000"})
  String net;

  private PackedNet packed;
  private long[] marking;
  private int[] enabled;
  private long random = 1;

  @Setup
  public void compile() {
    Layout layout = Nets.layout(net);
    packed = new PackedNet(layout);
    packed.tune();
    marking = new long[layout.words()];
    enabled = new int[layout.net().transitionCount()];
    layout.pack(layout.net().initialMarking(), marking, 0);
  }

  @Benchmark
  public int step() {
    int count = packed.select(marking, 0, enabled);
    random = random * 6364136223846793005L + 1;
    packed.fire(marking, 0, enabled[(int) (((random >>> 32) * count) >>> 32)], marking, 0);
    return count;
  }
}
