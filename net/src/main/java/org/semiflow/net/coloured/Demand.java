package org.semiflow.net.coloured;

import java.util.ArrayList;
import java.util.List;
import org.semiflow.net.coloured.ColouredNet.Arc;
import org.semiflow.net.coloured.ColouredNet.Transition;

/**
 * A colour that a place must hold for a transition to be enabled, as a term to match tokens with.
 */
record Demand(int place, Colour pattern) {
  /** More patterns from one arc would cost more to match than they prune. */
  private static final int PER_ARC = 8;

  /** Some of the transition's demands: necessary for enabling, but not always sufficient. */
  static List<Demand> of(Transition transition) {
    List<Demand> demands = new ArrayList<>();
    for (Arc arc : transition.inputs()) {
      for (Colour pattern : patterns(arc.tokens())) {
        demands.add(new Demand(arc.place(), pattern));
      }
    }
    return demands;
  }

  private static List<Colour> patterns(Bag bag) {
    List<Colour> found = new ArrayList<>();
    if (bag instanceof Colour colour) {
      found.add(colour);
    } else if (bag instanceof Bag.All all) {
      found.add(new Colour.Constant(all.sort(), 0));
    } else if (bag instanceof Bag.Scaled scaled) {
      if (scaled.amount() instanceof Amount.Literal literal && literal.number() > 0) {
        return patterns(scaled.of());
      }
    } else if (bag instanceof Bag.Sum sum) {
      for (int i = 0; i < sum.operands().size() && found.size() < PER_ARC; i++) {
        found.addAll(patterns(sum.operands().get(i)));
      }
    } else if (bag instanceof Bag.Product product) {
      List<Colour> parts = new ArrayList<>();
      for (Bag factor : product.operands()) {
        List<Colour> choices = patterns(factor);
        if (choices.isEmpty()) {
          return found;
        }
        parts.add(choices.get(0));
      }
      found.add(Colour.tuple(parts));
    }
    return found;
  }

  /** Whether a colour determines the variables of the pattern, so that {@link #match} applies. */
  static boolean isInvertible(Term pattern) {
    for (Term operand : pattern.operands()) {
      if (!isInvertible(operand)) {
        return false;
      }
    }
    return !(pattern instanceof Colour.Image || pattern instanceof Colour.Truth);
  }

  /** Extends the binding so that the pattern has the colour; false if it cannot. */
  static boolean match(Colour pattern, long colour, long[] binding) {
    if (pattern instanceof Colour.Variable variable && !variable.isBound(binding)) {
      binding[variable.index()] = colour;
      return true;
    } else if (pattern instanceof Colour.Shift shift) {
      return match(shift.of(), shift.move(colour, -(long) shift.steps()), binding);
    } else if (pattern instanceof Colour.Tuple tuple) {
      long rest = colour;
      for (int i = tuple.operands().size() - 1; i >= 0; i--) {
        Colour part = tuple.operands().get(i);
        long size = part.sort().size();
        if (!match(part, rest % size, binding)) {
          return false;
        }
        rest /= size;
      }
      return true;
    }
    return pattern.value(binding) == colour;
  }
}
