package org.semiflow.structural;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.semiflow.net.Effort;
import org.semiflow.net.Net;
import org.semiflow.net.SparseVector;
import org.semiflow.structural.Elimination.Flow;

/**
 * Bounds on places from capacities and semiflows, found without a solver in work that is linear in
 * the size of the net. A bound always holds, but a tighter one may exist. Sound for every feature.
 */
public final class PlaceBounds {
  private static final long BASE_WORK = 10_000_000;
  private static final long WORK_PER_ARC = 300;

  private final long[] initial;
  private final long[] bounds;
  private final @Nullable PlaceInvariant[] reasons;
  private final List<PlaceInvariant> basis = new ArrayList<>();
  private final List<PlaceInvariant> found = new ArrayList<>();
  private final List<PlaceInvariant> cover = new ArrayList<>();

  private PlaceBounds(Net net) {
    initial = net.initialMarking();
    bounds = new long[initial.length];
    reasons = new PlaceInvariant[initial.length];
    Arrays.fill(bounds, Net.UNLIMITED);
  }

  public static PlaceBounds of(Net net, Effort effort) {
    PlaceBounds result = new PlaceBounds(net);
    effort.attempt(BASE_WORK + WORK_PER_ARC * net.arcCount(), meter -> result.search(net, meter));
    result.chooseCover();
    for (int p = 0; p < net.placeCount(); p++) {
      if (net.capacity(p) < result.bounds[p]) {
        result.bounds[p] = net.capacity(p);
        result.reasons[p] = null;
      }
    }
    return result;
  }

  /** The most tokens that the place can hold, or {@link Net#UNLIMITED} if no bound is known. */
  public long bound(int place) {
    return bounds[place];
  }

  /** The semiflow that gives the place its bound; empty if a capacity does, or nothing. */
  public Optional<PlaceInvariant> invariantBounding(int place) {
    return Optional.ofNullable(reasons[place]);
  }

  /** A small family of semiflows that gives all the bounds, by ascending constant and size. */
  public List<PlaceInvariant> semiflows() {
    return Collections.unmodifiableList(cover);
  }

  /** Every semiflow met on the way, in the same order. */
  public List<PlaceInvariant> allSemiflows() {
    return Collections.unmodifiableList(found);
  }

  /** Independent invariants: {@link Flows#placeBasis}, less any that were too costly or large. */
  public List<PlaceInvariant> flows() {
    return Collections.unmodifiableList(basis);
  }

  /** Whether every place has a known bound. */
  public boolean isBounded() {
    for (long bound : bounds) {
      if (bound == Net.UNLIMITED) {
        return false;
      }
    }
    return true;
  }

  private boolean search(Net net, Effort effort) {
    try {
      List<Flow> flows = Flows.ofPlaces(net, effort);
      for (Flow flow : flows) {
        weigh(flow.weights(), basis);
      }
      return new Cone(initial.length, initial, y -> weigh(y, found), effort).enumerate(flows);
    } catch (ArithmeticException overflow) {
      return false;
    }
  }

  private boolean weigh(SparseVector weights, List<PlaceInvariant> into) {
    return into.add(new PlaceInvariant(weights, weights.dot(initial)));
  }

  private void chooseCover() {
    found.sort(
        (a, b) ->
            a.constant() == b.constant()
                ? Integer.compare(a.weights().size(), b.weights().size())
                : Long.compare(a.constant(), b.constant()));
    for (PlaceInvariant semiflow : found) {
      boolean useful = false;
      for (int i = 0; i < semiflow.weights().size(); i++) {
        int place = semiflow.weights().index(i);
        long bound = semiflow.constant() / semiflow.weights().value(i);
        if (bound < bounds[place]) {
          bounds[place] = bound;
          reasons[place] = semiflow;
          useful = true;
        }
      }
      if (useful) {
        cover.add(semiflow);
      }
    }
  }
}
