package org.semiflow.statespace.packed;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.semiflow.net.SparseVector;

/**
 * Compiles a conjunction of bounds on single places into tests on whole words.
 *
 * <p>Every test has the form {@code ((word - low) & mask) <= span}. That is a range of one field,
 * which may wrap round to exclude one code, or with a span of 0 an equality of many fields at once.
 */
final class Cube {
  /** The numbers in one test: word, low, mask, span. */
  static final int TEST = 4;

  private final Layout layout;
  private final Map<Integer, long[]> equalities = new LinkedHashMap<>();
  private final List<long[]> tests = new ArrayList<>();
  private boolean impossible;

  Cube(Layout layout) {
    this.layout = layout;
  }

  /** The needs and limits of a transition, on those places that the filter accepts. */
  static Cube guard(Layout layout, int transition, IntPredicate places) {
    Cube cube = new Cube(layout);
    SparseVector needs = layout.net().needs(transition);
    for (int i = 0; i < needs.size(); i++) {
      if (places.test(needs.index(i))) {
        cube.require(needs.index(i), needs.value(i), Long.MAX_VALUE);
      }
    }
    SparseVector limits = layout.net().limits(transition);
    for (int i = 0; i < limits.size(); i++) {
      if (places.test(limits.index(i))) {
        cube.require(limits.index(i), 0, limits.value(i) - 1);
      }
    }
    return cube;
  }

  static boolean passes(long[] tests, long[] packed, int at) {
    for (int i = 0; i < tests.length; i += TEST) {
      if (((packed[at + (int) tests[i]] - tests[i + 1]) & tests[i + 2]) > tests[i + 3]) {
        return false;
      }
    }
    return true;
  }

  /** Adds {@code least <= tokens(place) <= most}. */
  void require(int place, long least, long most) {
    int f = layout.fieldOf(place);
    if (f < 0) {
      long tokens = layout.net().initialTokens(place);
      impossible |= tokens < least || tokens > most;
      return;
    }
    Field field = layout.field(f);
    long top = field.isUnit() ? 1 : field.maximum();
    long low = Math.max(0, least);
    long high = Math.min(top, most);
    if (low > high) {
      impossible = true;
    } else if (high - low < top) {
      if (!field.isUnit()) {
        range(f, low, high - low);
      } else if (low == 1) {
        range(f, layout.code(place), 0);
      } else {
        range(f, (layout.code(place) + 1L) & field.maximum(), field.maximum() - 1);
      }
    }
  }

  private void range(int f, long low, long span) {
    int shift = layout.shift(f);
    long[] test = {layout.word(f), low << shift, layout.mask(f), span << shift};
    long[] merged = span == 0 ? equalities.putIfAbsent(layout.word(f), test) : null;
    if (merged == null) {
      tests.add(test);
    } else {
      impossible |= ((merged[1] ^ test[1]) & merged[2] & test[2]) != 0;
      merged[1] |= test[1];
      merged[2] |= test[2];
    }
  }

  boolean isImpossible() {
    return impossible;
  }

  long[] tests() {
    if (impossible) {
      return new long[] {0, 0, 0, -1};
    }
    long[] flat = new long[TEST * tests.size()];
    for (int i = 0; i < tests.size(); i++) {
      System.arraycopy(tests.get(i), 0, flat, TEST * i, TEST);
    }
    return flat;
  }
}
