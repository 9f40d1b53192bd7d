package org.semiflow.logic.ltl;

import org.semiflow.net.Condition;

/** A Boolean function of propositions: an immutable node of a binary decision diagram. */
final class Label {
  static final Label FALSE = new Label(0);
  static final Label TRUE = new Label(1);

  private static final int CASES = 16;

  final int id;
  final int variable;
  final Condition proposition;
  final Label low;
  final Label high;

  private Label(int id) {
    this.id = id;
    variable = Integer.MAX_VALUE;
    proposition = Condition.of(id == 1);
    low = this;
    high = this;
  }

  Label(int id, int variable, Condition proposition, Label low, Label high) {
    this.id = id;
    this.variable = variable;
    this.proposition = proposition;
    this.low = low;
    this.high = high;
  }

  boolean isConstant() {
    return id < 2;
  }

  /** A condition that holds wherever the label does; just there, unless it has many cases. */
  Condition cover() {
    return cover(CASES);
  }

  private Condition cover(int cases) {
    if (isConstant() || cases == 0) {
      return Condition.of(this != FALSE);
    }
    if (low.isConstant() || high.isConstant()) {
      Label end = low.isConstant() ? low : high;
      Condition rest = (end == low ? high : low).cover(cases);
      Condition literal = (end == low) == (end == FALSE) ? proposition : proposition.not();
      return end == FALSE ? Condition.and(literal, rest) : Condition.or(literal, rest);
    }
    return Condition.or(
        Condition.and(proposition, high.cover(cases / 2)),
        Condition.and(proposition.not(), low.cover(cases / 2)));
  }
}
