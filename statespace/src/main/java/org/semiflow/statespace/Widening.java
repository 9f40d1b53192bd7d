package org.semiflow.statespace;

import java.util.Optional;
import org.semiflow.net.Effort;
import org.semiflow.statespace.packed.Layout;
import org.semiflow.statespace.packed.Overflow;
import org.semiflow.statespace.packed.PackedNet;

/**
 * Keeps a net compiled for a layout that grows. Once repacking has cost several times the search
 * itself, all counters are widened together, so that it cannot become quadratic.
 */
final class Widening {
  private static final int TUNE_AFTER = 4096;
  private static final int LARGE = 10_000;

  private final long compileCost;
  private PackedNet packed;
  private long repacked;
  private long tuneAt = TUNE_AFTER;

  Widening(Layout layout) {
    packed = layout.compiled();
    compileCost = layout.net().arcCount();
  }

  PackedNet packed() {
    return packed;
  }

  Layout layout() {
    return packed.layout();
  }

  /** Tunes the net once a search has stored enough markings with this layout. */
  void tuneIfDue(long stored) {
    if (stored >= tuneAt) {
      tuneAt = Long.MAX_VALUE;
      packed.tune();
    }
  }

  /** Moves to a layout that fits the marking, for a search that has stored so many. */
  Layout widen(Overflow overflow, long stored, Effort effort) {
    repacked += stored + compileCost;
    boolean costly = repacked > 4 * (stored + compileCost) + 200_000;
    repacked = costly ? repacked / 2 : repacked;
    // Compiling a large net costs more than the bits that a short search wastes.
    Optional<Layout> shared =
        compileCost > LARGE && stored < compileCost
            ? layout().doubled(overflow.marking())
            : Optional.empty();
    packed = shared.orElseGet(() -> layout().widen(overflow.marking(), costly)).compiled();
    tuneAt = stored + TUNE_AFTER;
    effort.spend(10 * compileCost);
    return layout();
  }
}
