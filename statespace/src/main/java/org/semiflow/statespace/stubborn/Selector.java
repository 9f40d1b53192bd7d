package org.semiflow.statespace.stubborn;

import java.util.Arrays;
import java.util.List;
import org.semiflow.net.SparseVector;
import org.semiflow.statespace.packed.Layout;
import org.semiflow.statespace.packed.Successors;

/**
 * What every kind of stubborn set does alike for one thread: it marks the enabled transitions,
 * picks scapegoats, and rests while the sets leave nearly nothing out. Firing all that is enabled
 * is always sound. It allocates nothing for a marking.
 */
abstract class Selector implements Successors {
  private static final int REPORT_EVERY = 16;
  private static final int WINDOW = 256;
  private static final int LONGEST_REST = 32 * WINDOW;

  /** A group with an enabled member weighs as much as so many disabled ones. */
  private static final int ENABLED_WEIGHT = 16;

  final Dependencies dependencies;
  private final StubbornSets owner;
  private final Layout layout;
  private final Successors all;

  // A transition or group has the mark if its entry equals the stamp.
  private final int[] enabled;
  private final int[] active;
  private final int[] activeCount;
  final int[] seenTransition;
  final int[] seenGroup;
  int stamp;

  long[] packed = new long[0];
  int at;

  /** The steps taken so far. */
  long work;

  private long reported;
  private int markings;

  private int tried;
  private long offered;
  private long kept;
  private int rest;
  private int nextRest = WINDOW;

  Selector(StubbornSets owner, Layout layout, Successors all) {
    this.owner = owner;
    this.layout = layout;
    this.all = all;
    dependencies = owner.dependencies;
    enabled = new int[layout.net().transitionCount()];
    seenTransition = new int[enabled.length];
    seenGroup = new int[dependencies.members.length];
    active = new int[seenGroup.length];
    activeCount = new int[seenGroup.length];
  }

  /** Keeps those of the first few transitions that are in a stubborn set, and counts them. */
  abstract int reduce(int[] transitions, int count);

  @Override
  public final int select(long[] packed, int at, int[] into) {
    int count = all.select(packed, at, into);
    if (++markings == REPORT_EVERY) {
      owner.report((work - reported) / 2 / REPORT_EVERY);
      reported = work;
      markings = 0;
    }
    if (count <= 1) {
      return count;
    } else if (rest > 0) {
      rest--;
      return count;
    }
    this.packed = packed;
    this.at = at;
    mark(into, count);
    int left = reduce(into, count);
    offered += count;
    kept += left;
    if (++tried == WINDOW) {
      review();
    }
    return left;
  }

  @Override
  public final void fire(long[] packed, int at, int transition, long[] into, int to) {
    all.fire(packed, at, transition, into, to);
  }

  private void mark(int[] transitions, int count) {
    if (++stamp == Integer.MAX_VALUE) {
      for (int[] marks : List.of(enabled, active, seenTransition, seenGroup)) {
        Arrays.fill(marks, 0);
      }
      stamp = 1;
    }
    for (int i = 0; i < count; i++) {
      enabled[transitions[i]] = stamp;
      for (int group : dependencies.moves[transitions[i]]) {
        activeCount[group] = active[group] == stamp ? activeCount[group] + 1 : 1;
        active[group] = stamp;
      }
    }
    work += 2L * count;
  }

  private void review() {
    boolean pays = 20 * kept < 19 * offered;
    rest = pays ? 0 : nextRest;
    nextRest = pays ? WINDOW : Math.min(LONGEST_REST, 2 * nextRest);

    tried = 0;
    offered = 0;
    kept = 0;
  }

  final boolean isEnabled(int transition) {
    return enabled[transition] == stamp;
  }

  /** A guess at what it costs to add a group of raisers or lowerers. */
  final int weight(int group) {
    if (seenGroup[group] == stamp) {
      return 0;
    }
    int busy = active[group] == stamp ? activeCount[group] : 0;
    return dependencies.members[group].length + ENABLED_WEIGHT * busy;
  }

  /** The lightest group of which a member must fire before a disabled transition can. */
  final int scapegoat(int transition) {
    int best = -1;
    int least = Integer.MAX_VALUE;
    SparseVector needs = dependencies.net.needs(transition);
    for (int i = 0; i < needs.size() && least > 0; i++) {
      int group = Dependencies.raisers(needs.index(i));
      if (layout.tokens(packed, at, needs.index(i)) < needs.value(i) && weight(group) < least) {
        least = weight(group);
        best = group;
      }
    }
    SparseVector limits = dependencies.net.limits(transition);
    for (int i = 0; i < limits.size() && least > 0; i++) {
      int group = Dependencies.lowerers(limits.index(i));
      if (layout.tokens(packed, at, limits.index(i)) >= limits.value(i) && weight(group) < least) {
        least = weight(group);
        best = group;
      }
    }
    work += needs.size() + limits.size();
    return best;
  }
}
