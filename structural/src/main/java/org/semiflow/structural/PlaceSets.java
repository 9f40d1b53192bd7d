package org.semiflow.structural;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.eclipse.collections.impl.list.mutable.primitive.IntArrayList;
import org.semiflow.net.Effort;
import org.semiflow.net.Net;
import org.semiflow.net.SparseVector;

/**
 * The siphons or the traps of a net. An empty siphon stays empty and a marked trap stays marked,
 * whatever features the net has.
 *
 * <p>Both are sets in which each transition that touches the set in one way also touches it in
 * another. One that increases a place of a siphon needs a token in it. One that decreases or resets
 * a place of a trap leaves a token in it. A read arc counts as an arc each way.
 */
public final class PlaceSets {
  /** The sets that contain all of the first places and lie within the second. */
  private record Region(BitSet required, BitSet allowed) {}

  /** By transition: if a set has one of its triggers, it must have one of its supports. */
  private final SparseVector[] triggers;

  private final SparseVector[] supports;
  private final SparseVector[] triggered;
  private final SparseVector[] supported;

  private PlaceSets(SparseVector[] triggers, SparseVector[] supports, int places) {
    this.triggers = triggers;
    this.supports = supports;
    triggered = SparseVector.transpose(triggers, places);
    supported = SparseVector.transpose(supports, places);
  }

  private static PlaceSets of(Net net, boolean traps) {
    SparseVector[] triggers = new SparseVector[net.transitionCount()];
    SparseVector[] supports = new SparseVector[net.transitionCount()];
    for (int t = 0; t < triggers.length; t++) {
      SparseVector changed = where(net.effect(t), traps ? -1 : 1);
      triggers[t] = traps ? changed.plus(1, net.resets(t)) : changed;
      supports[t] = traps ? leftMarked(net, t) : net.needs(t);
    }
    return new PlaceSets(triggers, supports, net.placeCount());
  }

  public static PlaceSets siphons(Net net) {
    return of(net, false);
  }

  public static PlaceSets traps(Net net) {
    return of(net, true);
  }

  /** The sets of the net that has only these transitions. */
  public PlaceSets restrictedTo(BitSet transitions) {
    SparseVector[] keptTriggers = new SparseVector[triggers.length];
    SparseVector[] keptSupports = new SparseVector[triggers.length];
    for (int t = 0; t < triggers.length; t++) {
      keptTriggers[t] = transitions.get(t) ? triggers[t] : SparseVector.ZERO;
      keptSupports[t] = transitions.get(t) ? supports[t] : SparseVector.ZERO;
    }
    return new PlaceSets(keptTriggers, keptSupports, triggered.length);
  }

  /** The transitions that need a token of a would-be siphon, or leave one in a would-be trap. */
  public BitSet keepers(int... places) {
    return union(supported, places);
  }

  /** The transitions that keep the places from being such a set. */
  public BitSet offenders(int... places) {
    BitSet offenders = union(triggered, places);
    offenders.andNot(keepers(places));
    return offenders;
  }

  private static BitSet union(SparseVector[] transitions, int[] places) {
    BitSet union = new BitSet();
    for (int p : places) {
      for (int i = 0; i < transitions[p].size(); i++) {
        union.set(transitions[p].index(i));
      }
    }
    return union;
  }

  private static SparseVector where(SparseVector vector, int sign) {
    SparseVector.Builder places = new SparseVector.Builder();
    for (int i = 0; i < vector.size(); i++) {
      places.add(vector.index(i), Long.signum(vector.value(i)) == sign ? 1 : 0);
    }
    return places.build();
  }

  private static SparseVector leftMarked(Net net, int t) {
    SparseVector.Builder kept = new SparseVector.Builder();
    SparseVector needs = net.needs(t);
    for (int i = 0; i < needs.size(); i++) {
      int p = needs.index(i);
      kept.add(p, needs.value(i) > -net.effect(t).get(p) && net.resets(t).get(p) == 0 ? 1 : 0);
    }
    return kept.build().plus(1, where(net.effect(t), 1));
  }

  /** The union of all such sets among the given places. Linear in the arcs of those places. */
  public BitSet largestWithin(BitSet places, Effort effort) {
    BitSet set = (BitSet) places.clone();
    int[] support = new int[triggers.length];
    effort.spend(triggers.length / 16);
    for (int p = set.nextSetBit(0); p >= 0; p = set.nextSetBit(p + 1)) {
      for (int i = 0; i < supported[p].size(); i++) {
        support[supported[p].index(i)]++;
      }
      effort.spend(2L + supported[p].size() + triggered[p].size());
    }
    IntArrayList removed = new IntArrayList();
    for (int p = set.nextSetBit(0); p >= 0; p = set.nextSetBit(p + 1)) {
      for (int i = 0; i < triggered[p].size() && set.get(p); i++) {
        if (support[triggered[p].index(i)] == 0) {
          set.clear(p);
          removed.add(p);
        }
      }
    }
    for (int next = 0; next < removed.size(); next++) {
      SparseVector losers = supported[removed.get(next)];
      for (int i = 0; i < losers.size(); i++) {
        SparseVector victims =
            --support[losers.index(i)] == 0 ? triggers[losers.index(i)] : SparseVector.ZERO;
        for (int j = 0; j < victims.size(); j++) {
          if (set.get(victims.index(j))) {
            set.clear(victims.index(j));
            removed.add(victims.index(j));
          }
        }
      }
    }
    return set;
  }

  /**
   * A small such set with the given place, grown inside {@code closed}, which must be one itself.
   * Transitions that leave no choice are served first.
   */
  public BitSet smallAround(int place, BitSet closed, Effort effort) {
    BitSet set = new BitSet();
    set.set(place);
    IntArrayList fresh = IntArrayList.newListWith(triggered[place].support());
    IntArrayList postponed = new IntArrayList();
    while (!fresh.isEmpty() || !postponed.isEmpty()) {
      boolean forcedOnly = !fresh.isEmpty();
      IntArrayList source = forcedOnly ? fresh : postponed;
      int t = source.removeAtIndex(source.size() - 1);
      effort.spend(3L + supports[t].size());
      if (count(supports[t], set) > 0) {
        continue;
      }
      if (forcedOnly && count(supports[t], closed) > 1) {
        postponed.add(t);
        continue;
      }
      int best = -1;
      for (int i = 0; i < supports[t].size(); i++) {
        int p = supports[t].index(i);
        if (closed.get(p) && (best < 0 || triggered[p].size() < triggered[best].size())) {
          best = p;
        }
      }
      set.set(best);
      fresh.addAll(triggered[best].support());
    }
    return set;
  }

  private static int count(SparseVector places, BitSet among) {
    int count = 0;
    for (int i = 0; i < places.size(); i++) {
      count += among.get(places.index(i)) ? 1 : 0;
    }
    return count;
  }

  /**
   * Passes at most {@code limit} of the minimal non-empty sets to the consumer, as ascending
   * places, and returns whether those were all. There can be exponentially many.
   */
  public boolean minimal(long limit, Consumer<int[]> consumer, Effort effort) {
    BitSet all = new BitSet();
    all.set(0, triggered.length);
    return allMinimal(
        all, Semiflows.upTo(limit, set -> consumer.accept(set.stream().toArray())), effort);
  }

  /**
   * Whether every minimal set among the places passes the test. The search branches on a place that
   * a growing set needs, and leaves a branch once it holds such a set or can hold none (after
   * Cordone, Ferrarini and Piroddi, "Enumeration Algorithms for Minimal Siphons in Petri Nets Based
   * on Place Constraints", 2005). A branch takes linear time.
   */
  boolean allMinimal(BitSet places, Predicate<BitSet> test, Effort effort) {
    Deque<Region> regions = new ArrayDeque<>(List.of(new Region(new BitSet(), places)));
    Set<BitSet> seen = new HashSet<>();
    Predicate<BitSet> passes = set -> !seen.add(set) || test.test((BitSet) set.clone());
    // A set near each place comes first, so that a search that is cut short has seen all parts.
    BitSet all = largestWithin(places, effort);
    BitSet covered = new BitSet();
    for (int p = all.nextSetBit(0); p >= 0; p = all.nextSetBit(p + 1)) {
      if (!covered.get(p)) {
        BitSet near = shrink(smallAround(p, all, effort), effort);
        covered.or(near);
        if (!passes.test(near)) {
          return false;
        }
      }
    }
    while (!regions.isEmpty()) {
      Region region = regions.pop();
      BitSet closed = largestWithin(region.allowed, effort);
      BitSet required = region.required;
      while (!closed.isEmpty() && contains(closed, required)) {
        int choice = grow(required, closed, effort);
        BitSet inner = largestWithin(required, effort);
        if (!inner.isEmpty()) {
          if (!passes.test(shrink(inner, effort))) {
            return false;
          }
          break;
        }
        BitSet without = (BitSet) closed.clone();
        without.clear(choice);
        regions.push(new Region((BitSet) required.clone(), without));
        required.set(choice);
      }
    }
    return true;
  }

  /** Adds the places that a set cannot do without, and returns one from its narrowest choice. */
  private int grow(BitSet set, BitSet closed, Effort effort) {
    IntArrayList members = IntArrayList.newListWith(set.stream().toArray());
    IntArrayList open = new IntArrayList();
    for (int next = 0; next < members.size(); next++) {
      for (int t : triggered[members.get(next)].support()) {
        effort.spend(3L + supports[t].size());
        if (count(supports[t], set) == 0 && count(supports[t], closed) == 1) {
          members.add(firstAmong(supports[t], closed));
          set.set(members.getLast());
        }
        open.add(t);
      }
    }
    return Arrays.stream(open.toArray())
        .filter(t -> count(supports[t], set) == 0)
        .mapToObj(t -> supports[t])
        .min(Comparator.comparingInt(options -> count(options, closed)))
        .map(options -> firstAmong(options, closed))
        .orElse(closed.nextSetBit(0));
  }

  private static int firstAmong(SparseVector places, BitSet among) {
    return Arrays.stream(places.support()).filter(among::get).findFirst().orElseThrow();
  }

  /** A minimal set inside a closed one. */
  private BitSet shrink(BitSet closed, Effort effort) {
    BitSet set = smallAround(closed.nextSetBit(0), closed, effort);
    for (int p = set.nextSetBit(0); p >= 0; p = set.nextSetBit(p + 1)) {
      set.clear(p);
      BitSet smaller = largestWithin(set, effort);
      set.set(p);
      set = smaller.isEmpty() ? set : smaller;
    }
    return set;
  }

  private static boolean contains(BitSet set, BitSet subset) {
    BitSet missing = (BitSet) subset.clone();
    missing.andNot(set);
    return missing.isEmpty();
  }
}
