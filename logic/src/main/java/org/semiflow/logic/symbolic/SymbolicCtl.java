package org.semiflow.logic.symbolic;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.semiflow.logic.Formula;
import org.semiflow.logic.Operator;
import org.semiflow.statespace.symbolic.Forest;
import org.semiflow.statespace.symbolic.SymbolicSpace;

/**
 * CTL by fixpoints over the reachable markings (Burch et al. 1990). Paths end at dead markings. It
 * keeps the sets of finished subformulas and how far each greatest fixpoint has come, so a check
 * that was stopped goes on from there.
 */
public final class SymbolicCtl {
  private final SymbolicSpace space;
  private final Forest forest;
  private final long[] initial;
  private final Map<Formula, Integer> sets = new HashMap<>();

  /** For a set, the latest superset of the markings that can stay in it. */
  private final Map<Integer, Integer> staying = new HashMap<>();

  public SymbolicCtl(SymbolicSpace space) {
    this.space = space;
    forest = space.forest();
    initial = space.net().initialMarking();
  }

  /** The sets that a collection must keep. */
  public List<Integer> roots() {
    List<Integer> roots = new ArrayList<>(sets.values());
    roots.addAll(staying.keySet());
    roots.addAll(staying.values());
    return roots;
  }

  /** Whether the formula holds in the initial marking. It computes no more than that takes. */
  public boolean holds(Formula formula) {
    if (formula.isState()) {
      return formula.condition().holds(initial);
    }
    return switch (formula.operator()) {
      case NOT -> !holds(formula.operand());
      case AND -> formula.operands().stream().allMatch(this::holds);
      case OR -> formula.operands().stream().anyMatch(this::holds);
      case IMPLIES -> !holds(formula.left()) || holds(formula.operand());
      default -> space.contains(possible(formula, true), initial) == formula.is(Operator.EXISTS);
    };
  }

  private int set(Formula formula) {
    Integer known = sets.get(formula);
    if (known == null) {
      known = compute(formula);
      sets.put(formula, known);
    }
    return known;
  }

  private int compute(Formula formula) {
    if (formula.isState()) {
      return space.select(space.reachable(), formula.condition());
    }
    return switch (formula.operator()) {
      case NOT -> space.not(set(formula.operand()));
      case AND -> junction(formula, space.reachable(), Forest.EMPTY);
      case OR -> junction(formula, Forest.EMPTY, space.reachable());
      case IMPLIES -> forest.union(space.not(set(formula.left())), set(formula.operand()));
      case EXISTS -> possible(formula, false);
      default -> space.not(possible(formula, false));
    };
  }

  private int junction(Formula formula, int neutral, int decisive) {
    int result = neutral;
    for (int i = 0; i < formula.operands().size() && result != decisive; i++) {
      int operand = set(formula.operands().get(i));
      result =
          formula.is(Operator.AND)
              ? forest.intersection(result, operand)
              : forest.union(result, operand);
    }
    return result;
  }

  /**
   * Where a path satisfies what an E quantifies, or violates what an A does. With {@code first},
   * the result need only be right about the initial marking.
   */
  private int possible(Formula formula, boolean first) {
    Formula path = formula.operand();
    boolean exists = formula.is(Operator.EXISTS);
    int right = set(path.operand());
    if (path.is(Operator.NEXT)) {
      int from = first ? space.singleton(initial) : space.reachable();
      return space.predecessors(from, exists ? right : space.not(right));
    }
    int left =
        switch (path.operator()) {
          case FINALLY -> space.reachable();
          case GLOBALLY -> Forest.EMPTY;
          default -> set(path.left());
        };
    if (path.is(Operator.WEAK_UNTIL)) {
      int either = forest.union(left, right);
      left = right;
      right = either;
    }
    left = exists ? left : space.not(left);
    right = exists ? right : space.not(right);
    if (exists == (path.is(Operator.UNTIL) || path.is(Operator.FINALLY))) {
      return until(left, right, first);
    }
    int released = until(right, forest.intersection(left, right), first);
    return first && space.contains(released, initial)
        ? released
        : forest.union(released, globally(forest.difference(right, released), first));
  }

  private int until(int through, int target, boolean first) {
    if (first && target != Forest.EMPTY && through == space.reachable()) {
      return through;
    } else if (first && (space.contains(target, initial) || !space.contains(through, initial))) {
      return target;
    }
    return space.ancestors(through, target);
  }

  private int globally(int set, boolean first) {
    if (set == Forest.EMPTY || set == space.reachable()) {
      return set;
    }
    int ending = space.ancestors(set, forest.intersection(set, space.dead()));
    if (first && space.contains(ending, initial)) {
      return ending;
    }
    int left = staying.getOrDefault(set, forest.difference(set, ending));
    while (!first || space.contains(left, initial)) {
      int fewer = space.predecessors(left, left);
      if (fewer == left) {
        break;
      }
      left = fewer;
      staying.put(set, left);
    }
    return forest.union(ending, left);
  }
}
