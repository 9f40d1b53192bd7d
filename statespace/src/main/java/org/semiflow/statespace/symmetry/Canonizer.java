package org.semiflow.statespace.symmetry;

import java.math.BigInteger;

/** Picks one marking from each orbit of a group on some places. It belongs to one thread. */
interface Canonizer {
  /** Replaces a marking by the representative of its orbit, and returns the steps it took. */
  long canonize(long[] marking);

  /** How many markings a representative stands for. */
  BigInteger orbitSize(long[] representative);
}
