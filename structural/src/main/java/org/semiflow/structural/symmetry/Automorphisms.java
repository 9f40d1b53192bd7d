package org.semiflow.structural.symmetry;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.semiflow.net.Condition;
import org.semiflow.net.Effort;
import org.semiflow.net.Net;

/**
 * The group of the permutations of places and transitions that keep every arc with its kind and
 * weight, the initial marking, capacities, priorities, and some given conditions. Each takes runs
 * to runs, whatever features the net has.
 */
public final class Automorphisms {
  private final Net net;
  private final List<Level> chain;
  private final List<Permutation> generators = new ArrayList<>();
  private final List<Factor> factors = new ArrayList<>();
  private final int[] orbits;

  private Automorphisms(Net net, List<Level> chain, Effort effort) {
    this.net = net;
    this.chain = chain;
    orbits = new int[net.placeCount() + net.transitionCount()];
    DisjointSets joined = new DisjointSets(orbits.length);
    DisjointSets entangled = new DisjointSets(net.placeCount());
    for (Level level : chain) {
      for (Permutation generator : level.generators()) {
        generators.add(generator);
        for (int node : generator.moved(orbits.length)) {
          joined.union(node, generator.image(node));
          if (node < net.placeCount()) {
            entangled.union(node, level.base());
          }
          effort.spend(4);
        }
      }
    }
    Arrays.setAll(orbits, joined::find);
    Map<Integer, List<Level>> parts = new LinkedHashMap<>();
    for (Level level : chain) {
      if (level.base() < net.placeCount()) {
        parts.computeIfAbsent(entangled.find(level.base()), root -> new ArrayList<>()).add(level);
      }
    }
    for (List<Level> levels : parts.values()) {
      factors.add(new Factor(levels, net.placeCount(), effort));
    }
  }

  public static Automorphisms of(Net net, Effort effort) {
    return of(net, List.of(), effort);
  }

  /** The automorphisms that leave each condition as it is, up to the order of operands. */
  public static Automorphisms of(Net net, List<Condition> fixed, Effort effort) {
    int nodes = net.placeCount() + net.transitionCount();
    return new Automorphisms(
        net, new ChainSearch(new NetGraph(net, fixed, effort), nodes, effort).chain(), effort);
  }

  public Net net() {
    return net;
  }

  public BigInteger order() {
    return Level.order(chain);
  }

  /** Whether every place stays where it is, so that each marking is alone in its orbit. */
  public boolean fixesPlaces() {
    return factors.isEmpty();
  }

  /** The action on places, as a direct product of groups that move disjoint sets of them. */
  public List<Factor> factors() {
    return Collections.unmodifiableList(factors);
  }

  List<Permutation> generators() {
    return generators;
  }

  /** A number that two transitions share just if an automorphism takes one to the other. */
  public int orbitOf(int transition) {
    return orbits[net.placeCount() + transition];
  }

  /** The transitions and all their images. */
  public BitSet closure(BitSet transitions) {
    BitSet hit = new BitSet();
    for (int t = transitions.nextSetBit(0); t >= 0; t = transitions.nextSetBit(t + 1)) {
      hit.set(orbitOf(t));
    }
    BitSet closed = new BitSet();
    for (int t = 0; t < net.transitionCount(); t++) {
      closed.set(t, hit.get(orbitOf(t)));
    }
    return closed;
  }

  /** The factors by name, such as "S5 x C3^2"; empty for the trivial group. */
  public String shape(Effort effort) {
    Map<String, Integer> counts = new LinkedHashMap<>();
    for (Factor factor : factors) {
      counts.merge(factor.name(effort), 1, Integer::sum);
    }
    List<String> names = new ArrayList<>();
    counts.forEach((name, count) -> names.add(count == 1 ? name : name + "^" + count));
    if (!chain.isEmpty() && chain.get(chain.size() - 1).base() >= net.placeCount()) {
      names.add("(swaps of duplicate transitions)");
    }
    return String.join(" x ", names);
  }
}
