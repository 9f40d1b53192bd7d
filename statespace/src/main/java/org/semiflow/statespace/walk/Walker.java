package org.semiflow.statespace.walk;

import java.util.Arrays;
import org.semiflow.net.Feature;
import org.semiflow.net.Net;
import org.semiflow.net.SparseVector;

/**
 * One run of a net, with its enabled set kept up to date: a step costs the arcs around the places
 * it changes. Sound for every feature.
 */
final class Walker {
  final Net net;
  final long[] marking;

  /** The step at which each transition last got concession. */
  final int[] since;

  /** How often each transition has fired in any run. */
  final long[] firings;

  /** Units of effort that have not been reported yet. */
  long work;

  private final long[] initial;
  private final long[] highestGuard;
  private final int[] unmet;
  private final int[] initiallyUnmet;
  private final int[] conceded;
  private final int[] position;
  private final int[] urgent;
  private int concededCount;
  private int enabledCount;
  private int[] run = new int[256];
  private int length;

  Walker(Net net) {
    this.net = net;
    initial = net.initialMarking();
    marking = net.initialMarking();
    int transitions = net.transitionCount();
    since = new int[transitions];
    firings = new long[transitions];
    unmet = new int[transitions];
    initiallyUnmet = new int[transitions];
    conceded = new int[transitions];
    position = new int[transitions];
    urgent = net.has(Feature.PRIORITIES) ? new int[transitions] : conceded;
    highestGuard = new long[initial.length];
    for (int t = 0; t < transitions; t++) {
      countUnmet(t, net.needs(t), false);
      countUnmet(t, net.limits(t), true);
    }
  }

  private void countUnmet(int t, SparseVector guards, boolean limits) {
    for (int i = 0; i < guards.size(); i++) {
      int place = guards.index(i);
      highestGuard[place] = Math.max(highestGuard[place], guards.value(i));
      initiallyUnmet[t] += (initial[place] >= guards.value(i)) == limits ? 1 : 0;
    }
  }

  void restart() {
    System.arraycopy(initial, 0, marking, 0, initial.length);
    System.arraycopy(initiallyUnmet, 0, unmet, 0, unmet.length);
    length = 0;
    concededCount = 0;
    for (int t = 0; t < unmet.length; t++) {
      if (unmet[t] == 0) {
        concede(t);
      }
    }
    applyPriorities();
    work += 20 + (initial.length + unmet.length) / 8;
  }

  int enabledCount() {
    return enabledCount;
  }

  /** The enabled transitions, in no particular order. */
  int enabled(int index) {
    return urgent[index];
  }

  boolean isEnabled(int t) {
    return unmet[t] == 0 && net.priority(t) == net.priority(urgent[0]);
  }

  int length() {
    return length;
  }

  /** The transition fired last, or -1. */
  int last() {
    return length == 0 ? -1 : run[length - 1];
  }

  int[] run(int steps) {
    return Arrays.copyOf(run, steps);
  }

  void fire(int t, Watch watch) {
    if (length == run.length) {
      run = Arrays.copyOf(run, 2 * length);
    }
    run[length++] = t;
    firings[t]++;
    SparseVector resets = net.resets(t);
    for (int i = 0; i < resets.size(); i++) {
      add(resets.index(i), -marking[resets.index(i)], watch);
    }
    SparseVector effect = net.effect(t);
    for (int i = 0; i < effect.size(); i++) {
      add(effect.index(i), effect.value(i), watch);
    }
    applyPriorities();
  }

  private void add(int place, long tokens, Watch watch) {
    long before = marking[place];
    long after = Math.addExact(before, tokens);
    marking[place] = after;
    work += 1 + watch.add(place, tokens) / 2;
    long low = Math.min(before, after);
    if (low < highestGuard[place]) {
      long high = Math.max(before, after);
      cross(net.needsAt(place), low, high, tokens > 0 ? -1 : 1);
      cross(net.limitsAt(place), low, high, tokens > 0 ? 1 : -1);
    }
  }

  /** Updates the transitions whose guard on a place lies above {@code low}, up to {@code high}. */
  private void cross(SparseVector guards, long low, long high, int change) {
    work += guards.size() / 6;
    for (int i = 0; i < guards.size(); i++) {
      if (guards.value(i) > low && guards.value(i) <= high) {
        int t = guards.index(i);
        if (unmet[t] == 0) {
          int moved = conceded[--concededCount];
          conceded[position[t]] = moved;
          position[moved] = position[t];
        }
        unmet[t] += change;
        if (unmet[t] == 0) {
          concede(t);
        }
      }
    }
  }

  private void concede(int t) {
    since[t] = length;
    position[t] = concededCount;
    conceded[concededCount++] = t;
  }

  private void applyPriorities() {
    enabledCount = concededCount;
    if (urgent != conceded) {
      System.arraycopy(conceded, 0, urgent, 0, concededCount);
      enabledCount = net.keepHighestPriority(urgent, concededCount);
      work += concededCount / 4;
    }
  }
}
