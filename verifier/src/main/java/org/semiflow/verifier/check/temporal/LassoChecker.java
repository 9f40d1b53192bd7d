package org.semiflow.verifier.check.temporal;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.semiflow.logic.Formula;
import org.semiflow.logic.Operator;
import org.semiflow.logic.ltl.Counterexample;
import org.semiflow.logic.ltl.Fairness;
import org.semiflow.net.Net;
import org.semiflow.net.Trace;
import org.semiflow.verifier.check.result.Standing;

/**
 * Checks that a counterexample is a fair run of the net and violates an LTL formula, by evaluating
 * the formula on it. Linear in the run times the formula.
 */
public final class LassoChecker {
  private final Map<Formula, BitSet> atoms = new HashMap<>();
  private final boolean open;
  private final int loopStart;
  private final int length;

  private LassoChecker(Formula formula, Counterexample run) {
    open = run.open();
    loopStart = run.trace().prefix().length;
    length = loopStart + Math.max(1, run.trace().loop().length);
    for (Formula atom : formula.stateSubformulas()) {
      atoms.put(atom, new BitSet());
    }
  }

  /**
   * An open counterexample is fully checked if the formula fails whatever follows it, as seen
   * operator by operator. It needs no test of fairness: every finite run extends to a fair one.
   */
  public static Standing check(Net net, Formula formula, Fairness fairness, Counterexample run) {
    if (!formula.isLtl()) {
      return Standing.failed("the formula is not LTL");
    }
    Formula path = formula.pathFormula();
    LassoChecker checker = new LassoChecker(path, run);
    Standing replayed =
        Replay.run(net, net.initialMarking(), run.trace(), !run.open(), checker::observe);
    if (replayed.status() == Standing.Status.FAILED) {
      return replayed;
    }
    if (checker.evaluate(path, false)[0]) {
      return Standing.failed("the formula holds on the run");
    }
    return checker.evaluate(path, true)[0]
        ? Standing.partly("that every run after the path is a violation rests on the automaton")
        : checkFairness(net, fairness, run.trace());
  }

  private void observe(int step, long[] marking) {
    atoms.forEach((atom, steps) -> steps.set(step, atom.condition().holds(marking)));
  }

  private static Standing checkFairness(Net net, Fairness fairness, Trace trace) {
    if (fairness.isNone() || trace.loop().length == 0) {
      return Standing.CHECKED;
    }
    int[] actions = net.transitions().actions();
    BitSet always = fairness.weak(actions);
    BitSet sometimes = new BitSet();
    long[] marking = trace.replay(net).orElseThrow();
    for (int transition : trace.loop()) {
      BitSet enabled = new BitSet();
      Arrays.stream(net.enabled(marking)).forEach(t -> enabled.set(actions[t]));
      always.and(enabled);
      sometimes.or(enabled);
      net.fire(marking, transition);
    }
    sometimes.and(fairness.strong(actions));
    sometimes.or(always);
    Arrays.stream(trace.loop()).forEach(t -> sometimes.clear(actions[t]));
    if (sometimes.isEmpty()) {
      return Standing.CHECKED;
    }
    return Standing.failed(
        "the loop is unfair to " + net.transitions().label(sometimes.nextSetBit(0)));
  }

  /** The value at each position; past the end of an open run, everything is {@code hopeful}. */
  private boolean[] evaluate(Formula formula, boolean hopeful) {
    boolean[] values = new boolean[length];
    BitSet atom = atoms.get(formula);
    if (atom != null) {
      atom.stream().forEach(step -> values[step] = true);
      return values;
    }
    if (formula.operator().isTemporal()) {
      return temporal(formula, hopeful);
    }
    boolean all = formula.is(Operator.AND);
    Arrays.fill(values, all);
    for (int i = 0; i < formula.operands().size(); i++) {
      boolean negated = formula.negates(i);
      boolean[] operand = evaluate(formula.operands().get(i), hopeful != negated);
      for (int step = 0; step < length; step++) {
        values[step] = (operand[step] != negated) == all ? values[step] : !all;
      }
    }
    return values;
  }

  /** Unrolls the operator backwards; the second pass starts from the loop's true first value. */
  private boolean[] temporal(Formula formula, boolean hopeful) {
    boolean[] q = evaluate(formula.operand(), hopeful);
    boolean[] p = formula.operands().size() == 2 ? evaluate(formula.left(), hopeful) : q;
    boolean[] values = new boolean[length];
    boolean[] ahead = formula.is(Operator.NEXT) ? q : values;
    values[loopStart] = !formula.is(Operator.UNTIL) && !formula.is(Operator.FINALLY);
    for (int pass = 0; pass < 2; pass++) {
      for (int step = length - 1; step >= 0; step--) {
        boolean beyond = open ? hopeful : ahead[loopStart];
        boolean next = step + 1 < length ? ahead[step + 1] : beyond;
        values[step] =
            switch (formula.operator()) {
              case FINALLY -> q[step] || next;
              case GLOBALLY -> q[step] && next;
              case UNTIL, WEAK_UNTIL -> q[step] || (p[step] && next);
              case RELEASE -> q[step] && (p[step] || next);
              default -> next;
            };
      }
    }
    return values;
  }
}
