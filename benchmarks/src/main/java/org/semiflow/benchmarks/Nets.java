package org.semiflow.benchmarks;

import org.semiflow.net.Effort;
import org.semiflow.net.Net;
import org.semiflow.net.families.Family;
import org.semiflow.statespace.packed.Layout;
import org.semiflow.structural.PlaceBounds;

/** The nets that benchmarks run on. */
final class Nets {
  private Nets() {}

  /** The tight layout of a net given as family and size, such as {@code kanban:5}. */
  static Layout layout(String net) {
    int colon = net.indexOf(':');
    Net built =
        Family.named(net.substring(0, colon)).of(Integer.parseInt(net.substring(colon + 1)));
    Effort effort = Effort.unlimited();
    return Layout.of(built, PlaceBounds.of(built, effort), effort);
  }
}
