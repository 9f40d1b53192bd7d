package org.semiflow.dataflow.delay;

import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.eclipse.collections.impl.list.mutable.primitive.DoubleArrayList;

/** How densely items can arrive: the least time that any so many consecutive ones span. */
final class Arrivals {
  private final DoubleArrayList spans = new DoubleArrayList();
  private final IntToDoubleFunction next;

  /** The most items a second in the long run. */
  final double rate;

  /** The function is asked for 1, 2, … items in turn. */
  private Arrivals(double rate, IntToDoubleFunction next) {
    this.rate = rate;
    this.next = next;
  }

  static Arrivals periodic(double period) {
    return new Arrivals(1 / period, items -> (items - 1) * period);
  }

  /** It is infinite if so many never come. */
  double span(int items) {
    while (spans.size() < items) {
      spans.add(rate == 0 ? Double.POSITIVE_INFINITY : next.applyAsDouble(spans.size() + 1));
    }
    return spans.get(items - 1);
  }

  /** The most items in a closed interval of this length. */
  int within(double time) {
    int high = 1;
    while (span(high) <= time) {
      high *= 2;
    }
    int low = high / 2;
    while (high - low > 1) {
      int middle = (low + high) >>> 1;
      if (span(middle) <= time) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** The items that these give rise to, if an envelope bounds their number. */
  Arrivals times(Envelope counts) {
    int[] inputs = {1};
    return new Arrivals(
        rate * counts.slope(),
        items -> {
          while (counts.upper(inputs[0]) * (1 + Envelope.TOLERANCE) < items) {
            inputs[0]++;
          }
          return span(inputs[0]);
        });
  }

  /** The same items after a delay that varies by {@code jitter}, and no closer than a floor. */
  Arrivals delayed(double jitter, IntToDoubleFunction floor) {
    return new Arrivals(rate, items -> Math.max(floor.applyAsDouble(items), span(items) - jitter));
  }

  static Arrivals merged(List<Arrivals> streams) {
    if (streams.size() == 1) {
      return streams.get(0);
    }
    int[] taken = new int[streams.size()];
    return new Arrivals(
        streams.stream().mapToDouble(stream -> stream.rate).sum(),
        items -> {
          int first = earliest(streams, taken);
          return streams.get(first).span(++taken[first]);
        });
  }

  /** The stream whose next item can come first, when so many of each have come. */
  static int earliest(List<Arrivals> streams, int[] taken) {
    int first = 0;
    for (int i = 1; i < taken.length; i++) {
      first =
          streams.get(i).span(taken[i] + 1) < streams.get(first).span(taken[first] + 1) ? i : first;
    }
    return first;
  }
}
