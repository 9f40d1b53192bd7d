package org.semiflow.logic;

import static org.semiflow.logic.NormalForm.isNext;
import static org.semiflow.logic.NormalForm.isRelease;
import static org.semiflow.logic.NormalForm.isUntil;
import static org.semiflow.logic.NormalForm.left;
import static org.semiflow.logic.NormalForm.right;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Function;
import org.semiflow.net.Condition;
import org.semiflow.net.Net;

/**
 * A reachability question that may settle a formula (Liebke and Wolf 2019): if the answer to "is
 * the goal reachable?" is {@code reachable}, the verdict is {@code holds}. The other answer says
 * nothing.
 */
public record Shortcut(Condition goal, boolean reachable, boolean holds) {
  /** The shortcuts of a simplified formula. They are sound under fairness too. */
  public static List<Shortcut> of(Formula formula, Logic logic, Net net) {
    List<Shortcut> shortcuts = new ArrayList<>();
    NormalForm normal = new NormalForm();
    for (boolean holds : new boolean[] {true, false}) {
      Formula claim = holds ? formula : normal.not(formula);
      for (Condition needed : new LinkedHashSet<>(needs(claim))) {
        if (!needed.holds(net.initialMarking())) {
          shortcuts.add(new Shortcut(needed, false, !holds));
        }
      }
      boolean existential = logic == Logic.CTL ? claim.is(Operator.EXISTS) : !holds;
      if (existential && NormalForm.path(claim).is(Operator.FINALLY)) {
        Condition enough = now(normal.not(right(claim))).not();
        Condition atTheEnd = whenDead(right(claim));
        if (!enough.isFalse()) {
          shortcuts.add(new Shortcut(enough, true, holds));
        }
        if (!atTheEnd.isFalse() && !atTheEnd.equals(enough)) {
          shortcuts.add(new Shortcut(Condition.and(atTheEnd, Condition.dead(net)), true, holds));
        }
      }
    }
    return shortcuts;
  }

  /** Conditions that are each reachable if the formula holds anywhere; the last is the deepest. */
  private static List<Condition> needs(Formula formula) {
    List<Condition> needs = new ArrayList<>(List.of(now(formula)));
    if (formula.is(Operator.AND)) {
      for (Formula operand : formula.operands()) {
        needs.addAll(needs(operand));
      }
    } else if (formula.is(Operator.OR)) {
      List<Condition> any = new ArrayList<>();
      for (Formula operand : formula.operands()) {
        List<Condition> own = needs(operand);
        any.add(own.get(own.size() - 1));
      }
      needs.add(Condition.or(any));
    } else if (!formula.isState() && !(formula.is(Operator.ALL) && isNext(formula))) {
      needs.addAll(needs(right(formula)));
    }
    return needs;
  }

  /** A condition that the current marking meets if the formula holds in it. */
  private static Condition now(Formula formula) {
    if (isUntil(formula)) {
      return Condition.or(now(left(formula)), now(right(formula)));
    }
    if (isNext(formula) || isRelease(formula)) {
      return isNext(formula) ? Condition.of(true) : now(right(formula));
    }
    return combine(formula, Shortcut::now);
  }

  /** What the formula comes to in a dead marking. */
  static Condition whenDead(Formula formula) {
    if (isNext(formula) && formula.operator().isQuantifier()) {
      return Condition.of(formula.is(Operator.ALL));
    }
    return NormalForm.path(formula).operator().isTemporal()
        ? whenDead(right(formula))
        : combine(formula, Shortcut::whenDead);
  }

  private static Condition combine(Formula formula, Function<Formula, Condition> operand) {
    if (formula.isState()) {
      return formula.condition();
    }
    List<Condition> parts = formula.operands().stream().map(operand).toList();
    return formula.is(Operator.AND) ? Condition.and(parts) : Condition.or(parts);
  }
}
