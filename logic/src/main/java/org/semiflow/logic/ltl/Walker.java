package org.semiflow.logic.ltl;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.semiflow.net.Effort;
import org.semiflow.net.Feature;
import org.semiflow.net.Net;
import org.semiflow.net.SparseVector;

/** A marking that moves, with its hash and its enabled transitions kept up to date. */
final class Walker {
  final long[] marking;
  private final Net net;
  private final Effort effort;
  private final long[] salts;

  /** By transition, how many of its needs and limits are not met. */
  private final int[] obstacles;

  /** The transitions with concession, roughly in the order they got it, and where each one is. */
  private final int[] ready;

  private final int[] slots;
  private final int[] enabled;
  private int readyCount;
  private long hash;

  /** The old values of the places that the trial firing changed. */
  private long[] saved = new long[16];

  Walker(Net net, SplittableRandom random, Effort effort) {
    this.net = net;
    this.effort = effort;
    marking = new long[net.placeCount()];
    salts = new long[marking.length];
    Arrays.setAll(salts, place -> random.nextLong());
    obstacles = new int[net.transitionCount()];
    ready = new int[obstacles.length];
    slots = new int[obstacles.length];
    enabled = net.has(Feature.PRIORITIES) ? new int[ready.length] : ready;
    for (int t = 0; t < obstacles.length; t++) {
      obstacles[t] = net.needs(t).size() + 1;
      adjust(t, -1);
    }
  }

  void restart() {
    effort.spend(1 + marking.length / 8);
    for (int place = 0; place < marking.length; place++) {
      set(place, net.initialTokens(place));
    }
  }

  long hash() {
    return hash;
  }

  /** Counts the enabled transitions, which {@link #enabled} then gives. */
  int countEnabled() {
    if (!net.has(Feature.PRIORITIES)) {
      return readyCount;
    }
    effort.spend(readyCount);
    System.arraycopy(ready, 0, enabled, 0, readyCount);
    return net.keepHighestPriority(enabled, readyCount);
  }

  int enabled(int index) {
    return enabled[index];
  }

  void fire(int transition) {
    SparseVector resets = net.resets(transition);
    for (int i = 0; i < resets.size(); i++) {
      set(resets.index(i), 0);
    }
    SparseVector effect = net.effect(transition);
    for (int i = 0; i < effect.size(); i++) {
      set(effect.index(i), Math.addExact(marking[effect.index(i)], effect.value(i)));
    }
  }

  /** Fires on the marking alone, to look at the result; {@link #undo} must follow. */
  void tryOut(int transition) {
    SparseVector resets = net.resets(transition);
    if (saved.length < resets.size()) {
      saved = new long[resets.size()];
    }
    for (int i = 0; i < resets.size(); i++) {
      saved[i] = marking[resets.index(i)];
    }
    effort.spend(2 + net.effect(transition).size() / 2);
    net.fire(marking, transition);
  }

  void undo(int transition) {
    SparseVector effect = net.effect(transition);
    for (int i = 0; i < effect.size(); i++) {
      marking[effect.index(i)] -= effect.value(i);
    }
    SparseVector resets = net.resets(transition);
    for (int i = 0; i < resets.size(); i++) {
      marking[resets.index(i)] = saved[i];
    }
  }

  private void set(int place, long tokens) {
    long old = marking[place];
    if (old != tokens) {
      marking[place] = tokens;
      hash += (tokens - old) * salts[place];
      cross(net.needsAt(place), old, tokens, -1);
      cross(net.limitsAt(place), old, tokens, 1);
    }
  }

  private void cross(SparseVector thresholds, long old, long tokens, int onRising) {
    effort.spend(1 + thresholds.size() / 2);
    for (int i = 0; i < thresholds.size(); i++) {
      boolean above = tokens >= thresholds.value(i);
      if (above != (old >= thresholds.value(i))) {
        adjust(thresholds.index(i), above ? onRising : -onRising);
      }
    }
  }

  private void adjust(int transition, int change) {
    if (obstacles[transition] == 0) {
      int last = ready[--readyCount];
      ready[slots[transition]] = last;
      slots[last] = slots[transition];
    }
    obstacles[transition] += change;
    if (obstacles[transition] == 0) {
      slots[transition] = readyCount;
      ready[readyCount++] = transition;
    }
  }
}
