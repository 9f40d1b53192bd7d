package org.semiflow.net;

/** How an arc ties a place to a transition. */
public enum ArcKind {
  /** Takes its weight from the place. Parallel arcs add up. */
  INPUT,
  /** Puts its weight into the place. Parallel arcs add up. */
  OUTPUT,
  /** Needs its weight in the place and takes nothing. Of parallel arcs the heaviest counts. */
  READ,
  /** Needs fewer tokens than its weight in the place. Of parallel arcs the lightest counts. */
  INHIBITOR,
  /** Empties the place, after inputs and before outputs. It needs no token; its weight is 1. */
  RESET
}
