package org.semiflow.dataflow.qos;

/** Adapts a node, once in each control period. */
public interface Controller {
  Controller NONE = node -> {};

  void control(Node node);

  /**
   * The published rules, and one that releases. A stream whose buffer exceeds the threshold borrows
   * free capacity, and then adds resources, as far as its contract allows.
   *
   * @param capped whether the rate rises only by what the added resources can serve. As published
   *     it does not, and other streams suffer
   */
  static Controller rules(int threshold, boolean capped) {
    return node -> {
      for (Gate gate : node.gates()) {
        if (gate.buffered() > threshold) {
          borrow(node, gate);
          grow(gate, capped);
        } else if (gate.buffered() == 0 && gate.arrivalRate() <= gate.contract().bucket().rate()) {
          gate.setRate(gate.contract().bucket().rate());
          gate.setExtra(0);
        }
      }
      node.transfer().ifPresent(Transfer::adapt);
    };
  }

  private static void borrow(Node node, Gate gate) {
    double free =
        node.resources()
            - node.gates().stream().mapToDouble(each -> each.rate() / each.service()).sum();
    if (gate.contract().borrows() && free > 0 && Double.isFinite(gate.service())) {
      gate.setRate(gate.rate() + free * gate.service());
    }
  }

  private static void grow(Gate gate, boolean capped) {
    double excess = gate.arrivalRate() - gate.rate();
    if (gate.contract().extra() > 0 && excess > 0) {
      int added =
          (int)
              Math.min(
                  gate.contract().extra() - gate.extra(),
                  Math.ceil(excess / gate.service() - 1e-9));
      gate.setExtra(gate.extra() + added);
      gate.setRate(
          gate.rate()
              + (capped && Double.isFinite(gate.service())
                  ? Math.min(excess, added * gate.service())
                  : excess));
    }
  }
}
