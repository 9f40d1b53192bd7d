package org.semiflow.net.coloured;

import java.util.BitSet;
import java.util.List;

/**
 * An expression over variables. It is evaluated under a binding: a {@code long[]} that holds the
 * colour of each variable of the net at the variable's index.
 */
public interface Term {
  /** What a partial binding holds for a variable that has no colour yet. */
  long UNBOUND = -1;

  /** The terms that this one is made of. */
  List<? extends Term> operands();

  /** Adds the indices of the variables that occur in the term. */
  default void collectVariables(BitSet into) {
    for (Term operand : operands()) {
      operand.collectVariables(into);
    }
  }

  /** The indices of the variables that occur in the term. */
  default BitSet variables() {
    BitSet variables = new BitSet();
    collectVariables(variables);
    return variables;
  }

  /** Whether every variable of the term has a colour. */
  default boolean isBound(long[] binding) {
    for (Term operand : operands()) {
      if (!operand.isBound(binding)) {
        return false;
      }
    }
    return true;
  }
}
