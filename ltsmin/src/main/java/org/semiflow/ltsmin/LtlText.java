package org.semiflow.ltsmin;

import java.util.List;
import org.semiflow.logic.Formula;
import org.semiflow.net.Condition;

/** An LTL formula in LTSmin's syntax, with a label for each state formula. */
record LtlText(String text, List<Condition> conditions) {
  static LtlText of(Formula formula) {
    List<Formula> parts = formula.pathFormula().stateSubformulas();
    return new LtlText(
        print(formula.pathFormula(), parts), parts.stream().map(Formula::condition).toList());
  }

  private static String print(Formula formula, List<Formula> parts) {
    if (formula.isState()) {
      return Binding.label(parts.indexOf(formula));
    }
    List<String> operands =
        formula.operands().stream().map(operand -> "(" + print(operand, parts) + ")").toList();
    String first = operands.get(0);
    return switch (formula.operator()) {
      case NOT -> "!" + first;
      case AND -> String.join(" && ", operands);
      case OR -> String.join(" || ", operands);
      case IMPLIES -> "(!" + first + ") || " + operands.get(1);
      case NEXT -> "X " + first;
      case FINALLY -> "<> " + first;
      case GLOBALLY -> "[] " + first;
      case UNTIL -> String.join(" U ", operands);
      case RELEASE -> String.join(" R ", operands);
      case WEAK_UNTIL -> "(" + String.join(" U ", operands) + ") || ([] " + first + ")";
      default -> throw new IllegalArgumentException("not LTL: " + formula);
    };
  }
}
