package org.semiflow.logic.search;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;
import org.semiflow.net.Condition;
import org.semiflow.net.SparseVector;

/**
 * Guesses how many tokens a state is away from a condition: conjunctions add, disjunctions take the
 * least. A large condition is sampled, so 0 does not show that it holds.
 */
public final class Distance {
  /** No distance is larger. */
  public static final int FAR = (1 << 20) - 1;

  private static final int SAMPLE = 48;

  private final @Nullable IntToLongFunction sum;
  private final long bound;
  private final boolean all;
  private final Distance[] parts;
  private int cost = 1;

  public Distance(
      Condition goal, Function<SparseVector, IntToLongFunction> sums, SplittableRandom random) {
    this(goal, sums, random, SAMPLE);
  }

  private Distance(
      Condition goal,
      Function<SparseVector, IntToLongFunction> sums,
      SplittableRandom random,
      int sample) {
    all = goal instanceof Condition.And;
    if (goal instanceof Condition.AtMost atom) {
      sum = sums.apply(atom.terms());
      bound = atom.bound();
      cost += atom.terms().size() / 4;
    } else {
      sum = null;
      bound = 0;
    }
    List<Condition> operands = goal.operands();
    parts = new Distance[Math.min(operands.size(), Math.max(4, sample / 3))];
    int offset = parts.length < operands.size() ? random.nextInt(operands.size()) : 0;
    for (int i = 0; i < parts.length; i++) {
      int chosen = (int) ((offset + (long) i * operands.size() / parts.length) % operands.size());
      parts[i] = new Distance(operands.get(chosen), sums, random, 2 * sample / parts.length);
      cost += parts[i].cost;
    }
  }

  /** The effort of one measurement. */
  public int cost() {
    return cost;
  }

  public int from(int state) {
    if (sum != null) {
      return (int) Math.max(0, Math.min(FAR, (double) sum.applyAsLong(state) - (double) bound));
    }
    int distance = all ? 0 : FAR;
    for (int i = 0; i < parts.length && (all || distance > 0); i++) {
      int part = parts[i].from(state);
      distance = all ? Math.min(FAR, distance + part) : Math.min(distance, part);
    }
    return distance;
  }

  /** The effort of testing a condition. */
  public static int testCost(Condition condition) {
    int cost = condition instanceof Condition.AtMost atom ? 1 + atom.terms().size() / 4 : 1;
    for (Condition operand : condition.operands()) {
      cost += testCost(operand) / 2;
    }
    return cost + condition.operands().size() / 4;
  }
}
