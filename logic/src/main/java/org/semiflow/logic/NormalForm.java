package org.semiflow.logic;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads and negates formulas in negation normal form, which have only atoms, conjunctions,
 * disjunctions, X, F, G, U and R, the last five with their quantifier in CTL.
 */
final class NormalForm {
  private final Map<Formula, Formula> negations = new HashMap<>();

  /** The temporal operator, looking through a quantifier. */
  static Formula path(Formula formula) {
    return formula.operator().isQuantifier() ? formula.operand() : formula;
  }

  static boolean isNext(Formula formula) {
    return path(formula).is(Operator.NEXT);
  }

  /** Whether it is {@code p U q}, or {@code F q} read as {@code true U q}. */
  static boolean isUntil(Formula formula) {
    return path(formula).is(Operator.UNTIL) || path(formula).is(Operator.FINALLY);
  }

  /** Whether it is {@code p R q}, or {@code G q} read as {@code false R q}. */
  static boolean isRelease(Formula formula) {
    return path(formula).is(Operator.RELEASE) || path(formula).is(Operator.GLOBALLY);
  }

  /** The {@code p} of an until or a release. */
  static Formula left(Formula formula) {
    Formula path = path(formula);
    return path.operands().size() == 2 ? path.left() : Formula.of(path.is(Operator.FINALLY));
  }

  /** The {@code q} of an until or a release, or the operand of a next. */
  static Formula right(Formula formula) {
    return path(formula).operand();
  }

  /** The quantifier that a temporal formula starts with; null in LTL. */
  static @Nullable Operator quantifier(Formula formula) {
    return formula.operator().isQuantifier() ? formula.operator() : null;
  }

  /** The operands of a conjunction or disjunction; any other formula is its only one. */
  static List<Formula> parts(Operator junction, Formula formula) {
    return formula.is(junction) ? formula.operands() : List.of(formula);
  }

  static Operator dual(Operator operator) {
    return switch (operator) {
      case AND -> Operator.OR;
      case OR -> Operator.AND;
      case FINALLY -> Operator.GLOBALLY;
      case GLOBALLY -> Operator.FINALLY;
      case UNTIL -> Operator.RELEASE;
      case RELEASE -> Operator.UNTIL;
      case ALL -> Operator.EXISTS;
      case EXISTS -> Operator.ALL;
      default -> operator;
    };
  }

  Formula not(Formula formula) {
    Formula negation = negations.get(formula);
    if (negation == null) {
      negation =
          formula.is(Operator.ATOM)
              ? Formula.atom(formula.condition().not())
              : Formula.of(dual(formula.operator()), not(formula.operands()));
      negations.put(formula, negation);
      negations.put(negation, formula);
    }
    return negation;
  }

  List<Formula> not(List<Formula> formulas) {
    List<Formula> negated = new ArrayList<>(formulas.size());
    for (Formula formula : formulas) {
      negated.add(not(formula));
    }
    return negated;
  }
}
