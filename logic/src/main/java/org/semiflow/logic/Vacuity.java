package org.semiflow.logic;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Finds the premises of a formula. If one is never met, the formula says less than it seems to. */
public final class Vacuity {
  private Vacuity() {}

  /**
   * State formulas whose unreachability makes an implication in the formula hold for that reason
   * alone. Give the formula as the user wrote it; {@code !p | F q} counts as {@code p -> F q}.
   */
  public static List<Formula> premises(Formula formula) {
    Set<Formula> premises = new LinkedHashSet<>();
    collect(formula, true, premises);
    premises.removeIf(premise -> premise.condition().isConstant());
    return List.copyOf(premises);
  }

  private static void collect(Formula formula, boolean positive, Set<Formula> premises) {
    if (positive && formula.is(Operator.IMPLIES)) {
      addNeeded(formula.left(), premises);
    }
    for (int i = 0; i < formula.operands().size(); i++) {
      Formula operand = formula.operands().get(i);
      if (positive && formula.is(Operator.OR) && !formula.isState() && operand.is(Operator.NOT)) {
        addNeeded(operand.operand(), premises);
      }
      collect(operand, positive != formula.negates(i), premises);
    }
  }

  /** Adds state formulas without which the antecedent never holds. */
  private static void addNeeded(Formula antecedent, Set<Formula> premises) {
    if (antecedent.isState()) {
      premises.add(antecedent);
      return;
    }
    switch (antecedent.operator()) {
      case AND -> antecedent.operands().forEach(operand -> addNeeded(operand, premises));
      case NEXT, FINALLY, GLOBALLY, UNTIL, RELEASE, EXISTS ->
          addNeeded(antecedent.operand(), premises);
      case ALL -> {
        if (!antecedent.operand().is(Operator.NEXT)) {
          addNeeded(antecedent.operand(), premises);
        }
      }
      default -> {}
    }
  }
}
