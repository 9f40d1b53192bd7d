package org.semiflow.logic.ltl;

import java.util.Arrays;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.semiflow.logic.search.Distance;
import org.semiflow.net.Condition;
import org.semiflow.net.Effort;

/**
 * Evaluates labels in states, testing only the propositions that matter, and each once in a row.
 */
final class Valuation {
  private final Function<Condition, IntPredicate> compiler;
  private final Effort effort;
  private final IntPredicate[] tests;
  private final int[] costs;
  private final int[] testedIn;
  private final boolean[] values;

  Valuation(Automaton automaton, Function<Condition, IntPredicate> compiler, Effort effort) {
    this.compiler = compiler;
    this.effort = effort;
    int count = automaton.labels.propositions();
    tests = new IntPredicate[count];
    costs = new int[count];
    testedIn = new int[count];
    values = new boolean[count];
    Arrays.fill(testedIn, -1);
  }

  boolean holds(Label label, int state) {
    Label node = label;
    while (!node.isConstant()) {
      int variable = node.variable;
      if (testedIn[variable] != state) {
        if (tests[variable] == null) {
          tests[variable] = compiler.apply(node.proposition);
          costs[variable] = Distance.testCost(node.proposition);
        }
        effort.spend(costs[variable]);
        values[variable] = tests[variable].test(state);
        testedIn[variable] = state;
      }
      node = values[variable] ? node.high : node.low;
    }
    return node == Label.TRUE;
  }
}
