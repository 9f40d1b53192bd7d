package org.semiflow.io;

import org.semiflow.io.Draft.Node;
import org.semiflow.net.Timing;

/** TINA's time Petri nets, whose {@code <delay>} holds a MathML interval. */
final class TinaDialect implements Dialect {
  @Override
  public boolean nodeLabel(Node node, Element owner, Element label) {
    if (node.isPlace || !label.name.equals("delay")) {
      return false;
    }
    Element interval = label.child("interval");
    if (interval == null) {
      node.timing = new Timing.Delay(Numbers.real(label.value(), "the delay", label.line));
      return true;
    } else if (interval.size() != 2) {
      throw interval.fault("an <interval> needs two bounds");
    }
    String closure = interval.attribute("closure", "closed");
    node.timing =
        new Timing.Interval(
            bound(interval.child(0)),
            closure.startsWith("open"),
            bound(interval.child(1)),
            closure.endsWith("open"));
    return true;
  }

  private static double bound(Element bound) {
    return bound.name.equals("infinity") || bound.text().equals("infty")
        ? Double.POSITIVE_INFINITY
        : Numbers.real(bound.text(), "the bound of the interval", bound.line);
  }
}
