package org.semiflow.structural.linear;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.eclipse.collections.impl.list.mutable.primitive.IntArrayList;
import org.jspecify.annotations.Nullable;
import org.semiflow.net.Effort;

/**
 * A partial assignment, with unit propagation and learning at the first unique implication point
 * (Marques-Silva and Sakallah, "GRASP", 1999; Moskewicz et al., "Chaff", 2001). Literal 2v is
 * variable v, and 2v + 1 its negation.
 */
final class Trail {
  /** A lemma with its two watched literals in front. */
  private record Watched(int[] literals, Lemma lemma) {}

  private static final class Variable {
    final List<Watched> whenTrue = new ArrayList<>(0);
    final List<Watched> whenFalse = new ArrayList<>(0);
    @Nullable Lemma reason;
    int level;
    int position;
    double activity;
    boolean seen;
  }

  private final List<Variable> variables = new ArrayList<>();
  private final BitSet truths = new BitSet();
  private final IntArrayList assigned = new IntArrayList();
  private final IntArrayList levels = new IntArrayList();
  private final Effort effort;
  private int head;
  private double bump = 1;

  Trail(Effort effort) {
    this.effort = effort;
  }

  /** Returns the positive literal. */
  int newVariable() {
    variables.add(new Variable());
    return 2 * variables.size() - 2;
  }

  boolean isTrue(int literal) {
    return truths.get(literal);
  }

  boolean isFalse(int literal) {
    return truths.get(literal ^ 1);
  }

  /** How much the variable took part in recent conflicts. */
  double activity(int literal) {
    return variable(literal).activity;
  }

  void decide(int literal) {
    levels.add(assigned.size());
    assign(literal, null);
  }

  /** Makes a literal true. The reason has its negation, and true literals besides. */
  void assign(int literal, @Nullable Lemma reason) {
    Variable variable = variable(literal);
    variable.reason = reason;
    variable.level = levels.size();
    variable.position = assigned.size();
    assigned.add(literal);
    truths.set(literal);
  }

  /** Adds a lemma, before any decision. Returns it if it is violated. */
  @Nullable Lemma add(Lemma lemma) {
    int[] literals = watch(lemma);
    if (literals.length == 0 || isTrue(literals[0])) {
      return lemma;
    }
    if (!isFalse(literals[0]) && (literals.length == 1 || isTrue(literals[1]))) {
      assign(literals[0] ^ 1, lemma);
    }
    return null;
  }

  /** Watches the two literals that are not true, or became true last. */
  private int[] watch(Lemma lemma) {
    int[] literals = lemma.literals.clone();
    for (int front = 0; front < Math.min(2, literals.length); front++) {
      for (int i = front + 1; i < literals.length; i++) {
        if (age(literals[i]) > age(literals[front])) {
          swap(literals, front, i);
        }
      }
    }
    if (literals.length > 1) {
      Watched watched = new Watched(literals, lemma);
      watchers(literals[0]).add(watched);
      watchers(literals[1]).add(watched);
    }
    effort.spend(10L + literals.length);
    return literals;
  }

  private int age(int literal) {
    return isTrue(literal) ? variable(literal).position : Integer.MAX_VALUE;
  }

  /** The next true literal whose consequences have not been drawn, or -1. */
  int next() {
    return head < assigned.size() ? assigned.get(head++) : -1;
  }

  /** Draws the consequences of a true literal. Returns a violated lemma, if it meets one. */
  @Nullable Lemma propagate(int literal) {
    List<Watched> watchers = watchers(literal);
    effort.spend(3 + 2L * watchers.size());
    for (int w = watchers.size() - 1; w >= 0; w--) {
      Watched watched = watchers.get(w);
      int[] literals = watched.literals;
      if (literals[0] == literal) {
        swap(literals, 0, 1);
      }
      if (isFalse(literals[0])) {
        continue;
      }
      // Starting anywhere but at the front keeps a long lemma from costing its length squared.
      int rest = literals.length - 2;
      int start = rest < 8 ? 0 : Math.floorMod((literal * 0x9E3779B1) >> 4, rest);
      int skipped = 0;
      while (skipped < rest && isTrue(literals[2 + (start + skipped) % rest])) {
        skipped++;
      }
      effort.spend(skipped / 2);
      if (skipped < rest) {
        swap(literals, 1, 2 + (start + skipped) % rest);
        watchers.set(w, watchers.get(watchers.size() - 1));
        watchers.remove(watchers.size() - 1);
        watchers(literals[1]).add(watched);
      } else if (isTrue(literals[0])) {
        return watched.lemma;
      } else {
        assign(literals[0] ^ 1, watched.lemma);
      }
    }
    return null;
  }

  /**
   * Learns from a violated lemma and jumps back. Returns the lemma without literals if no decision
   * is to blame. A {@code fresh} lemma was costly to find, and is kept too.
   */
  @Nullable Lemma learn(Lemma conflict, boolean fresh) {
    int top = 0;
    for (int literal : conflict.literals) {
      top = Math.max(top, variable(literal).level);
    }
    backtrack(top);
    Lemma learned = resolve(conflict, top);
    if (top == 0) {
      return learned;
    }
    if (fresh && !learned.equals(conflict)) {
      watch(conflict);
    }
    int[] literals = watch(learned);
    backtrack(literals.length == 1 ? 0 : variable(literals[1]).level);
    assign(literals[0] ^ 1, learned);
    bump *= 1.05;
    if (bump > 1e100) {
      variables.forEach(variable -> variable.activity *= 1e-100);
      bump *= 1e-100;
    }
    return null;
  }

  /** Resolves until one literal of the top level is left, or none if that level is 0. */
  private Lemma resolve(Lemma conflict, int top) {
    List<Lemma> premises = new ArrayList<>(List.of(conflict));
    IntArrayList pivots = new IntArrayList();
    IntArrayList kept = new IntArrayList();
    int open = mark(conflict, -1, top, kept);
    for (int i = assigned.size() - 1; open > 0; i--) {
      int literal = assigned.get(i);
      Variable variable = variable(literal);
      if (!variable.seen) {
        continue;
      }
      variable.seen = false;
      if (--open == 0 && top > 0) {
        kept.add(literal);
      } else {
        Lemma reason = Objects.requireNonNull(variable.reason);
        premises.add(reason);
        pivots.add(literal ^ 1);
        open += mark(reason, literal ^ 1, top, kept);
      }
    }
    int[] literals = kept.toArray();
    for (int literal : literals) {
      variable(literal).seen = false;
    }
    return pivots.isEmpty() ? conflict : new Lemma(literals, premises, pivots.toArray());
  }

  /** Keeps the new literals below the top level, and counts those on it. */
  private int mark(Lemma lemma, int pivot, int top, IntArrayList kept) {
    int open = 0;
    for (int literal : lemma.literals) {
      Variable variable = variable(literal);
      if (literal != pivot && !variable.seen) {
        variable.seen = true;
        variable.activity += bump;
        if (variable.level == top) {
          open++;
        } else {
          kept.add(literal);
        }
      }
    }
    effort.spend(5L + lemma.literals.length);
    return open;
  }

  void backtrack(int level) {
    while (levels.size() > level) {
      int size = levels.removeAtIndex(levels.size() - 1);
      while (assigned.size() > size) {
        truths.clear(assigned.removeAtIndex(assigned.size() - 1));
      }
      head = Math.min(head, size);
    }
  }

  private Variable variable(int literal) {
    return variables.get(literal >> 1);
  }

  private List<Watched> watchers(int literal) {
    return (literal & 1) == 0 ? variable(literal).whenTrue : variable(literal).whenFalse;
  }

  private static void swap(int[] array, int i, int j) {
    int held = array[i];
    array[i] = array[j];
    array[j] = held;
  }
}
