package org.semiflow.logic;

import static org.semiflow.logic.NormalForm.isNext;
import static org.semiflow.logic.NormalForm.isRelease;
import static org.semiflow.logic.NormalForm.isUntil;
import static org.semiflow.logic.NormalForm.left;
import static org.semiflow.logic.NormalForm.right;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.semiflow.net.Condition;

/**
 * Implications that the syntax of formulas in negation normal form shows (Somenzi and Bloem 2000;
 * Etessami and Holzmann 2000). Sound for both logics, never complete; quadratic in the formulas.
 */
final class Entailment {
  /** Conditions with more pairs of operands than this are only compared for equality. */
  private static final int PAIRS = 64;

  private final NormalForm normal;
  private final Map<List<Formula>, Boolean> known = new HashMap<>();

  Entailment(NormalForm normal) {
    this.normal = normal;
  }

  /** Whether the formula holds now if it holds later, as {@code EF p} does. */
  boolean isEventual(Formula formula) {
    if (formula.is(Operator.ATOM)) {
      return formula.condition().isConstant();
    }
    if (formula.is(Operator.AND) || formula.is(Operator.OR)) {
      for (Formula operand : formula.operands()) {
        if (!isEventual(operand)) {
          return false;
        }
      }
      return true;
    }
    if (formula.is(Operator.ALL)) {
      return false;
    }
    if (isUntil(formula)) {
      return left(formula).equals(Formula.TRUE);
    }
    return (isNext(formula) || formula.is(Operator.GLOBALLY)) && isEventual(right(formula));
  }

  /** Whether the formula holds for ever once it holds, as {@code AG p} does. */
  boolean isStable(Formula formula) {
    return isEventual(normal.not(formula));
  }

  boolean implies(Formula f, Formula g) {
    if (f.equals(g) || f.equals(Formula.FALSE) || g.equals(Formula.TRUE)) {
      return true;
    }
    List<Formula> pair = List.of(f, g);
    Boolean answer = known.get(pair);
    if (answer == null) {
      if (f.isState() && g.isState()) {
        answer = implies(f.condition(), g.condition());
      } else {
        answer = byPremise(f, g) || byConclusion(f, g) || byOperands(f, g);
      }
      known.put(pair, answer);
    }
    return answer;
  }

  private static boolean implies(Condition a, Condition b) {
    if (a instanceof Condition.AtMost x && b instanceof Condition.AtMost y) {
      return x.bound() <= y.bound() && x.terms().equals(y.terms());
    }
    if ((a.operands().size() + 1L) * (b.operands().size() + 1L) > PAIRS) {
      return a.equals(b);
    }
    boolean splitPremise = a instanceof Condition.Or;
    if (splitPremise || b instanceof Condition.And) {
      for (Condition part : splitPremise ? a.operands() : b.operands()) {
        if (!(splitPremise ? implies(part, b) : implies(a, part))) {
          return false;
        }
      }
      return true;
    }
    for (Condition part : a instanceof Condition.AtMost ? List.of(a) : a.operands()) {
      for (Condition other : b instanceof Condition.AtMost ? List.of(b) : b.operands()) {
        if (part.equals(b) || a.equals(other) || implies(part, other)) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean byPremise(Formula f, Formula g) {
    if (f.is(Operator.AND) || f.is(Operator.OR)) {
      boolean any = f.is(Operator.AND);
      for (Formula operand : f.operands()) {
        if (implies(operand, g) == any) {
          return any;
        }
      }
      return !any;
    }
    if (isUntil(f)) {
      return (isEventual(g) || implies(left(f), g)) && implies(right(f), g);
    }
    if (isNext(f)) {
      return !f.is(Operator.ALL) && isEventual(g) && implies(right(f), g);
    }
    return isRelease(f) && implies(right(f), g);
  }

  private boolean byConclusion(Formula f, Formula g) {
    return byPremise(normal.not(g), normal.not(f));
  }

  private boolean byOperands(Formula f, Formula g) {
    if (isNext(f) && isNext(g)) {
      return f.operator() == g.operator() && implies(right(f), right(g));
    }
    return ((isUntil(f) && isUntil(g)) || (isRelease(f) && isRelease(g)))
        && !(f.is(Operator.EXISTS) && g.is(Operator.ALL))
        && implies(left(f), left(g))
        && implies(right(f), right(g));
  }
}
