package org.semiflow.performance;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.semiflow.net.ArcKind;
import org.semiflow.net.Net;
import org.semiflow.net.NetBuilder;

/** Timed nets for tests. */
public final class Nets {
  private Nets() {}

  public static TimedNet.Service rate(double rate, int servers) {
    return new TimedNet.Service(new Delay.Exponential(rate), servers, 1, 0);
  }

  public static TimedNet.Service fixed(double delay) {
    return new TimedNet.Service(new Delay.Fixed(delay), TimedNet.INFINITE, 1, 0);
  }

  /** Stations in a cycle, with all customers at the first. */
  public static TimedNet cycle(int customers, TimedNet.Service... stations) {
    NetBuilder net = Net.builder("cycle");
    IntStream.range(0, stations.length).forEach(i -> net.place("p" + i, i == 0 ? customers : 0));
    IntStream.range(0, stations.length)
        .forEach(
            i -> net.transition("t" + i, new int[] {i}, new int[] {(i + 1) % stations.length}));
    return new TimedNet(net.build(), List.of(stations));
  }

  /** A strongly connected marked graph. It may lack tokens. */
  public static TimedNet markedGraph(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int size = random.nextInt(2, 6);
    NetBuilder net = Net.builder("graph");
    List<TimedNet.Service> services = new ArrayList<>();
    for (int t = 0; t < size; t++) {
      net.transition("t" + t);
      services.add(
          new TimedNet.Service(
              new Delay.Fixed(random.nextInt(t == 0 ? 1 : 0, 7)),
              random.nextInt(4) == 0 ? random.nextInt(1, 4) : TimedNet.INFINITE,
              1,
              0));
    }
    for (int p = 0; p < size || random.nextInt(3) > 0; p++) {
      net.place("p" + p, random.nextInt(3));
      net.arc(ArcKind.OUTPUT, p, p < size ? p : random.nextInt(size), 1);
      net.arc(ArcKind.INPUT, p, p < size ? (p + 1) % size : random.nextInt(size), 1);
    }
    return new TimedNet(net.build(), services);
  }

  /**
   * Jobs that go round through services, forks, weighted choices and loops, and hold shared locks.
   * Live and bounded.
   */
  public static TimedNet stochastic(long seed) {
    return new Grower(new SplittableRandom(seed)).grow();
  }

  private static final class Grower {
    final SplittableRandom random;
    final NetBuilder net = Net.builder("random");
    final List<TimedNet.Service> services = new ArrayList<>();
    int lock;

    Grower(SplittableRandom random) {
      this.random = random;
    }

    TimedNet grow() {
      int start = net.place("start", random.nextInt(1, 4));
      lock = net.place("lock", random.nextInt(1, 3));
      serve(block(start, 2), start);
      return new TimedNet(net.build(), services);
    }

    int place() {
      return net.place("p" + net.placeCount(), 0);
    }

    int serve(int from, int to) {
      net.transition("t" + services.size(), new int[] {from}, new int[] {to});
      services.add(
          rate(
              Math.pow(2, random.nextDouble(-2, 2)),
              random.nextBoolean() ? TimedNet.INFINITE : random.nextInt(1, 3)));
      return to;
    }

    void step(int[] from, int... to) {
      net.transition("t" + services.size(), from, to);
      services.add(new TimedNet.Service(Delay.immediate(), 1, random.nextInt(1, 5), 0));
    }

    int block(int in, int depth) {
      int kind = depth == 0 ? 0 : random.nextInt(6);
      if (kind < 2) {
        return kind == 0 ? serve(in, place()) : block(block(in, depth - 1), depth - 1);
      }
      int a = place();
      int out = place();
      if (kind == 2) {
        int b = place();
        step(new int[] {in}, a, b);
        step(new int[] {block(a, depth - 1), block(b, depth - 1)}, out);
      } else if (kind == 3) {
        step(new int[] {in}, a);
        step(new int[] {in}, out);
        step(new int[] {block(a, depth - 1)}, out);
      } else if (kind == 4) {
        step(new int[] {in}, a);
        int end = block(a, depth - 1);
        step(new int[] {end}, a);
        step(new int[] {end}, out);
      } else {
        step(new int[] {in, lock}, a);
        step(new int[] {serve(a, place())}, out, lock);
      }
      return out;
    }
  }
}
