package org.semiflow.structural;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.semiflow.net.Effort;
import org.semiflow.net.Net;

/** The siphon-trap property: every siphon contains an initially marked trap. */
public final class SiphonTrap {
  private SiphonTrap() {}

  /**
   * A minimal siphon without a marked trap; empty if the net has the property. A place that no
   * transition needs or feeds is left aside. Exponential at worst, as the problem is coNP-complete.
   */
  public static Optional<int[]> unprotectedSiphon(Net net, Effort effort) {
    PlaceSets siphons = PlaceSets.siphons(net);
    PlaceSets traps = PlaceSets.traps(net);
    BitSet needed = new BitSet();
    BitSet marked = new BitSet();
    for (int p = 0; p < net.placeCount(); p++) {
      needed.set(p, !net.needsAt(p).isZero());
      marked.set(p, net.initialTokens(p) > 0);
    }
    List<int[]> witness = new ArrayList<>();
    Predicate<BitSet> isProtected =
        siphon -> {
          if (!traps.largestWithin(siphon, effort).intersects(marked)) {
            witness.add(siphon.stream().toArray());
          }
          return witness.isEmpty();
        };
    BitSet empty = (BitSet) needed.clone();
    empty.andNot(marked);
    if (siphons.allMinimal(empty, isProtected, effort)) {
      siphons.allMinimal(needed, isProtected, effort);
    }
    return witness.stream().findFirst();
  }
}
