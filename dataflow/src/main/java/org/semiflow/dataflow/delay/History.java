package org.semiflow.dataflow.delay;

import org.eclipse.collections.impl.list.mutable.primitive.DoubleArrayList;
import org.semiflow.dataflow.Fifo;

/** The recent values of a quantity, and from those the range of its next. */
final class History {
  private final int index;
  private final Network.Quantity quantity;
  private final Envelope envelope;
  private final boolean constant;
  private final Fifo recent;
  private final double[] cell = new double[1];
  private int replayed;
  private double least;
  private double most;

  History(int index, Network.Quantity quantity, Fifo recent) {
    this.index = index;
    this.quantity = quantity;
    this.recent = recent;
    envelope = quantity.envelope();
    constant = envelope.isConstant();
    most = envelope.upper(1);
  }

  /** A constant has no state, and is shared. */
  History copy() {
    return constant && envelope.length() == 1 ? this : new History(index, quantity, recent.copy());
  }

  void describe(DoubleArrayList into) {
    recent.describe(into);
  }

  private void narrow() {
    least = 0;
    most = Double.POSITIVE_INFINITY;
    double total = 0;
    for (int before = 0; before <= recent.size(); before++) {
      total += before == 0 ? 0 : recent.get(recent.size() - before, 0);
      least = Math.max(least, envelope.lower(before + 1) - total);
      most = Math.min(most, envelope.upper(before + 1) - total);
    }
  }

  private boolean fits(double value) {
    double slack = Envelope.TOLERANCE * envelope.upper(1);
    return value >= least - slack && value <= most + slack;
  }

  boolean allows(double value) {
    narrow();
    return fits(value);
  }

  /** Chooses a conforming value, and remembers it. */
  double next(Choices choices) {
    if (constant && envelope.length() == 1) {
      return most;
    }
    double value;
    if (replayed < envelope.trace().length && choices.replays(index)) {
      value = envelope.trace()[replayed++];
    } else {
      narrow();
      value = envelope.values().length > 0 ? listed(choices) : unlisted(choices);
    }
    record(value, choices);
    return value;
  }

  private double listed(Choices choices) {
    double[] values = envelope.values();
    int first = 0;
    while (first < values.length && !fits(values[first])) {
      first++;
    }
    int end = first;
    while (end < values.length && fits(values[end])) {
      end++;
    }
    if (first == end) {
      throw deadEnd();
    }
    return values[first + choices.pick(end - first)];
  }

  private double unlisted(Choices choices) {
    if (!fits(least)) {
      throw deadEnd();
    }
    return most <= least ? least : choices.between(index, least, most);
  }

  Choices.DeadEnd deadEnd() {
    return new Choices.DeadEnd(quantity);
  }

  void record(double value, Choices choices) {
    choices.chose(index, value);
    cell[0] = value;
    recent.add(cell);
    if (recent.size() >= envelope.length()) {
      recent.remove(cell);
    }
  }
}
