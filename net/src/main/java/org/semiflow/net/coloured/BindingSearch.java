package org.semiflow.net.coloured;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import org.semiflow.net.Effort;
import org.semiflow.net.coloured.Colour.Variable;

/**
 * Finds the bindings that satisfy a guard and whose {@link Demand}s are met, each once, by
 * backtracking.
 *
 * <p>At each level it takes the way to bind more variables that has the fewest alternatives: an
 * equality of the guard, the tokens that a demand could match, or the colours of one variable. The
 * guard is evaluated on partial bindings, so a branch ends as soon as it must fail. The worst case
 * is still every binding.
 */
final class BindingSearch {
  /** Receives each binding, and returns true to end the search. It must not keep the array. */
  interface Visitor {
    boolean visit(long[] binding);
  }

  /** {@code pattern = value}, which binds the pattern's variables once the value is known. */
  private record Equation(Colour pattern, int[] solvable, Colour value) {}

  final List<Demand> demands;

  /**
   * For each demand, the tokens of its place; only entries from {@code from} to {@code to} count.
   */
  final Multiset[] tokens;

  final int[] from;
  final int[] to;

  private final List<Variable> all;
  private final int[] variables;
  private final int[][] solvable;
  private final Guard guard;
  private final List<Equation> equations = new ArrayList<>();
  private final long[] binding;
  private final long cost;

  BindingSearch(ColouredNet net, BitSet variables, Guard guard, List<Demand> demands) {
    this.all = net.variables();
    this.variables = toArray(variables);
    this.guard = guard;
    this.demands = demands;
    binding = net.emptyBinding();
    tokens = new Multiset[demands.size()];
    from = new int[demands.size()];
    to = new int[demands.size()];
    solvable = new int[demands.size()][];
    for (int d = 0; d < solvable.length; d++) {
      // Several tokens could lead to one binding through a pattern that cannot be inverted.
      Colour pattern = demands.get(d).pattern();
      solvable[d] = Demand.isInvertible(pattern) ? toArray(pattern.variables()) : new int[0];
    }
    for (Guard conjunct : guard.conjuncts()) {
      if (conjunct instanceof Guard.Compare compare
          && compare.relation() == Relation.EQUAL
          && compare.left().sort().equals(compare.right().sort())) {
        addEquation(compare.left(), compare.right());
        addEquation(compare.right(), compare.left());
      }
    }
    cost = 3L + 2L * demands.size() + size(guard);
  }

  static BindingSearch of(ColouredNet net, ColouredNet.Transition transition) {
    BitSet variables = new BitSet();
    for (Variable variable : transition.variables()) {
      variables.set(variable.index());
    }
    return new BindingSearch(net, variables, transition.guard(), Demand.of(transition));
  }

  private void addEquation(Colour pattern, Colour value) {
    if (Demand.isInvertible(pattern)) {
      equations.add(new Equation(pattern, toArray(pattern.variables()), value));
    }
  }

  private static long size(Term term) {
    long size = 1;
    for (Term operand : term.operands()) {
      size += size(operand);
    }
    return size;
  }

  private static int[] toArray(BitSet set) {
    int[] members = new int[set.cardinality()];
    for (int i = 0; i < members.length; i++) {
      members[i] = set.nextSetBit(i == 0 ? 0 : members[i - 1] + 1);
    }
    return members;
  }

  /** Lets every demand match any token of its place. */
  void lookAt(Multiset[] marking) {
    for (int d = 0; d < tokens.length; d++) {
      tokens[d] = marking[demands.get(d).place()];
      from[d] = 0;
      to[d] = tokens[d].size();
    }
  }

  /**
   * Visits bindings until the visitor ends the search, and tells whether it did. With a source of
   * chance, each level starts at a random alternative.
   */
  boolean run(Visitor visitor, @Nullable SplittableRandom random, Effort effort) {
    effort.spend(1);
    for (int d = 0; d < tokens.length; d++) {
      if (from[d] == to[d]) {
        return false;
      }
    }
    Arrays.fill(binding, Term.UNBOUND);
    return extend(visitor, random, effort);
  }

  private boolean extend(Visitor visitor, @Nullable SplittableRandom random, Effort effort) {
    effort.spend(cost);
    if (!isViable()) {
      return false;
    }
    for (int e = 0; e < equations.size(); e++) {
      Equation equation = equations.get(e);
      if (hasFree(equation.solvable) && equation.value.value(binding) != Term.UNBOUND) {
        int[] free = free(equation.solvable);
        boolean ended =
            Demand.match(equation.pattern, equation.value.value(binding), binding)
                && extend(visitor, random, effort);
        unbind(free);
        return ended;
      }
    }
    int best = -1;
    double fewest = Double.POSITIVE_INFINITY;
    for (int d = 0; d < tokens.length; d++) {
      // Scanning tokens only pays where there are fewer of them than colours left to try.
      int entries = to[d] - from[d];
      if (hasFree(solvable[d]) && entries < fewest && entries <= choices(solvable[d])) {
        best = d;
        fewest = entries;
      }
    }
    if (best >= 0) {
      return matchTokens(best, visitor, random, effort);
    }
    int variable = nextVariable();
    return variable < 0 ? visitor.visit(binding) : tryColours(variable, visitor, random, effort);
  }

  private boolean isViable() {
    for (int d = 0; d < tokens.length; d++) {
      long colour = demands.get(d).pattern().value(binding);
      if (colour != Term.UNBOUND) {
        int entry = tokens[d].entryOf(colour);
        if (entry < from[d] || entry >= to[d]) {
          return false;
        }
      }
    }
    return guard.truth(binding) != 0;
  }

  /** A variable of the demand that is nearest to being tested, else any that is free, else -1. */
  private int nextVariable() {
    int[] pool = variables;
    double least = Double.POSITIVE_INFINITY;
    for (int[] candidates : solvable) {
      if (hasFree(candidates) && choices(candidates) < least) {
        pool = candidates;
        least = choices(candidates);
      }
    }
    for (int variable : pool) {
      if (binding[variable] == Term.UNBOUND) {
        return variable;
      }
    }
    return -1;
  }

  private boolean matchTokens(
      int demand, Visitor visitor, @Nullable SplittableRandom random, Effort effort) {
    int[] free = free(solvable[demand]);
    Colour pattern = demands.get(demand).pattern();
    int count = to[demand] - from[demand];
    int offset = random == null ? 0 : random.nextInt(count);
    for (int i = 0; i < count; i++) {
      effort.spend(2);
      long colour = tokens[demand].colour(from[demand] + (i + offset) % count);
      boolean ended = Demand.match(pattern, colour, binding) && extend(visitor, random, effort);
      unbind(free);
      if (ended) {
        return true;
      }
    }
    return false;
  }

  private boolean tryColours(
      int variable, Visitor visitor, @Nullable SplittableRandom random, Effort effort) {
    long count = all.get(variable).sort().size();
    long colour = random == null ? 0 : random.nextLong(count);
    boolean ended = false;
    for (long i = 0; i < count && !ended; i++) {
      binding[variable] = colour;
      ended = extend(visitor, random, effort);
      colour = colour + 1 == count ? 0 : colour + 1;
    }
    binding[variable] = Term.UNBOUND;
    return ended;
  }

  private boolean hasFree(int[] candidates) {
    for (int variable : candidates) {
      if (binding[variable] == Term.UNBOUND) {
        return true;
      }
    }
    return false;
  }

  /** In how many ways the free ones among these variables can be bound. */
  private double choices(int[] candidates) {
    double choices = 1;
    for (int variable : candidates) {
      choices *= binding[variable] == Term.UNBOUND ? (double) all.get(variable).sort().size() : 1;
    }
    return choices;
  }

  private int[] free(int[] candidates) {
    int[] free = new int[candidates.length];
    int count = 0;
    for (int variable : candidates) {
      if (binding[variable] == Term.UNBOUND) {
        free[count++] = variable;
      }
    }
    return count == free.length ? free : Arrays.copyOf(free, count);
  }

  private void unbind(int[] free) {
    for (int variable : free) {
      binding[variable] = Term.UNBOUND;
    }
  }
}
