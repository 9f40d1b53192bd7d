package org.semiflow.structural.symmetry;

import java.math.BigInteger;
import java.util.List;

/**
 * One step of a stabiliser chain.
 *
 * @param base the node that all later levels fix
 * @param orbit how many images the base has under this level and the later ones
 * @param generators what this level adds to the later ones; each moves the base
 */
record Level(int base, int orbit, List<Permutation> generators) {
  /** The order of the group that a chain describes. */
  static BigInteger order(List<Level> chain) {
    if (chain.size() <= 1) {
      return BigInteger.valueOf(chain.isEmpty() ? 1 : chain.get(0).orbit);
    }
    int half = chain.size() / 2;
    return order(chain.subList(0, half)).multiply(order(chain.subList(half, chain.size())));
  }
}
