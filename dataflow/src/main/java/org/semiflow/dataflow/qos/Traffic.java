package org.semiflow.dataflow.qos;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;

/** The arrivals of a stream, in order of time. */
public interface Traffic {
  /** One pass through the arrivals. */
  interface Cursor {
    /** The seconds at which the next item arrives; infinite if there is none. */
    double next();
  }

  Cursor open(SplittableRandom random);

  /** The value of the item at a position; by default a random number from 0 to 1. */
  default double value(long position, SplittableRandom random) {
    return random.nextDouble();
  }

  /** Evenly spaced arrivals after {@code from}, up to and including {@code until}. */
  static Traffic regular(double rate, double from, double until) {
    long count = (long) Math.floor((until - from) * rate + 1e-6);
    return random -> {
      long[] made = {0};
      return () -> ++made[0] <= count ? from + (double) made[0] / rate : Double.POSITIVE_INFINITY;
    };
  }

  static Traffic poisson(double rate, double from, double until) {
    return random -> {
      double[] time = {from};
      return () -> {
        time[0] += random.nextExponential() / rate;
        return time[0] <= until ? time[0] : Double.POSITIVE_INFINITY;
      };
    };
  }

  static Traffic burst(double time, long items) {
    return random -> {
      long[] made = {0};
      return () -> ++made[0] <= items ? time : Double.POSITIVE_INFINITY;
    };
  }

  /** Arrivals at ascending times, with a value each or with no values. */
  static Traffic trace(double[] times, double[] values) {
    return new Traffic() {
      @Override
      public Cursor open(SplittableRandom random) {
        int[] made = {0};
        return () -> made[0] < times.length ? times[made[0]++] : Double.POSITIVE_INFINITY;
      }

      @Override
      public double value(long position, SplittableRandom random) {
        return values.length > 0 ? values[(int) position] : random.nextDouble();
      }
    };
  }

  /** One phase after another. */
  static Traffic phases(List<Traffic> phases) {
    return phases.size() == 1
        ? phases.get(0)
        : random -> {
          Deque<Cursor> left =
              new ArrayDeque<>(phases.stream().map(phase -> phase.open(random)).toList());
          return () -> {
            for (; !left.isEmpty(); left.remove()) {
              double time = left.element().next();
              if (Double.isFinite(time)) {
                return time;
              }
            }
            return Double.POSITIVE_INFINITY;
          };
        };
  }
}
