package org.semiflow.net.coloured;

import java.util.ArrayList;
import java.util.List;

/** A condition on a binding. It is three-valued, so that a partial binding can already fail. */
public sealed interface Guard extends Term {
  static Guard always() {
    return new Junction(true, List.of());
  }

  /** 1 for true, 0 for false, or {@link #UNBOUND} if the binding is too partial to tell. */
  long truth(long[] binding);

  default boolean holds(long[] binding) {
    return truth(binding) == 1;
  }

  default Guard and(Guard other) {
    return new Junction(true, List.of(this, other));
  }

  default Guard or(Guard other) {
    return new Junction(false, List.of(this, other));
  }

  default Guard not() {
    return new Not(this);
  }

  /** The guards that all hold exactly when this one does. */
  default List<Guard> conjuncts() {
    if (!(this instanceof Junction junction && (junction.all || junction.operands.size() == 1))) {
      return List.of(this);
    }
    List<Guard> conjuncts = new ArrayList<>();
    for (Guard operand : junction.operands) {
      conjuncts.addAll(operand.conjuncts());
    }
    return conjuncts;
  }

  /** A conjunction if {@code all} is set, else a disjunction. */
  record Junction(boolean all, List<Guard> operands) implements Guard {
    public Junction {
      operands = List.copyOf(operands);
    }

    @Override
    public long truth(long[] binding) {
      long neutral = all ? 1 : 0;
      long result = neutral;
      for (int i = 0; i < operands.size(); i++) {
        long truth = operands.get(i).truth(binding);
        if (truth == UNBOUND) {
          result = UNBOUND;
        } else if (truth != neutral) {
          return truth;
        }
      }
      return result;
    }
  }

  /** A negation. */
  record Not(Guard of) implements Guard {
    @Override
    public long truth(long[] binding) {
      long truth = of.truth(binding);
      return truth == UNBOUND ? UNBOUND : 1 - truth;
    }

    @Override
    public List<Term> operands() {
      return List.of(of);
    }
  }

  /** Compares colours of one sort by their order, or integers of any two ranges by value. */
  record Compare(Relation relation, Colour left, Colour right) implements Guard {
    public Compare {
      if (!left.sort().isRange() || !right.sort().isRange()) {
        left.sort().require(right.sort(), "a comparison");
      }
    }

    @Override
    public long truth(long[] binding) {
      long a = left.value(binding);
      long b = right.value(binding);
      if (a == UNBOUND || b == UNBOUND) {
        return UNBOUND;
      }
      return relation.holds(a + left.sort().first(), b + right.sort().first()) ? 1 : 0;
    }

    @Override
    public List<Term> operands() {
      return List.of(left, right);
    }
  }

  /** Compares numbers. */
  record CompareAmounts(Relation relation, Amount left, Amount right) implements Guard {
    @Override
    public long truth(long[] binding) {
      if (!isBound(binding)) {
        return UNBOUND;
      }
      return relation.holds(left.value(binding), right.value(binding)) ? 1 : 0;
    }

    @Override
    public List<Term> operands() {
      return List.of(left, right);
    }
  }

  /** Whether one multiset has every token of another. */
  record Contains(Bag whole, Bag part) implements Guard {
    public Contains {
      whole.sort().require(part.sort(), "a comparison");
    }

    @Override
    public long truth(long[] binding) {
      if (!isBound(binding)) {
        return UNBOUND;
      }
      return whole.evaluate(binding).contains(part.evaluate(binding)) ? 1 : 0;
    }

    @Override
    public List<Term> operands() {
      return List.of(whole, part);
    }
  }
}
