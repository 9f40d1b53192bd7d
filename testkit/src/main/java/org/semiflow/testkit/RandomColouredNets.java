package org.semiflow.testkit;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.semiflow.net.coloured.Amount;
import org.semiflow.net.coloured.Bag;
import org.semiflow.net.coloured.Colour;
import org.semiflow.net.coloured.Colour.Variable;
import org.semiflow.net.coloured.ColouredNet;
import org.semiflow.net.coloured.ColouredNetBuilder;
import org.semiflow.net.coloured.Guard;
import org.semiflow.net.coloured.Relation;
import org.semiflow.net.coloured.Sort;

/** Small random coloured nets that use every kind of term. */
public final class RandomColouredNets {
  private static final Sort LETTER = Sort.enumeration("a", "b,\"", "c");
  private static final Sort NUMBER = Sort.range(-1, 0);
  private static final Sort PAIR = Sort.product(LETTER, NUMBER);
  private static final List<Sort> SORTS =
      List.of(Sort.DOT, Sort.BOOL, LETTER, LETTER, NUMBER, PAIR, Sort.product(LETTER, LETTER));

  private final SplittableRandom random;
  private final ColouredNetBuilder net = ColouredNet.builder("random");
  private final List<Variable> variables = new ArrayList<>();

  private RandomColouredNets(long seed) {
    random = new SplittableRandom(seed);
  }

  public static ColouredNet of(long seed) {
    return new RandomColouredNets(seed).draw();
  }

  private ColouredNet draw() {
    List<Sort> sorts = new ArrayList<>();
    for (int p = random.nextInt(2, 5); p > 0; p--) {
      Sort sort = pick(SORTS);
      sorts.add(sort);
      net.place(
          "p" + p, random.nextInt(4) == 0 ? Bag.empty(sort) : bag(sort, 2).plus(bag(sort, 1)));
    }
    for (Sort sort : List.of(LETTER, LETTER, NUMBER, PAIR)) {
      variables.add(net.variable("v" + variables.size(), sort));
    }
    for (int t = random.nextInt(1, 5); t > 0; t--) {
      ColouredNetBuilder.TransitionBuilder transition = net.transition("t" + t);
      while (random.nextInt(3) == 0) {
        transition.when(guard(2));
      }
      for (int arcs = random.nextInt(3); arcs > 0; arcs--) {
        int from = random.nextInt(sorts.size());
        int to = random.nextInt(sorts.size());
        transition.takes(from, bag(sorts.get(from), 2)).puts(to, bag(sorts.get(to), 1));
      }
    }
    return net.build();
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private Bag bag(Sort sort, int depth) {
    return switch (depth == 0 ? -1 : random.nextInt(12)) {
      case 0 -> Bag.all(sort);
      case 1 -> bag(sort, depth - 1).plus(bag(sort, depth - 1));
      case 2 -> (random.nextBoolean() ? Bag.all(sort) : bag(sort, 1)).minus(bag(sort, depth - 1));
      case 3 -> bag(sort, depth - 1).times(random.nextInt(3));
      case 4 -> new Bag.Scaled(amount(), bag(sort, depth - 1));
      case 5 ->
          sort.components().isEmpty()
              ? colour(sort)
              : Bag.product(sort.components().stream().map(part -> bag(part, 1)).toList());
      default -> colour(sort);
    };
  }

  private Amount amount() {
    return new Amount.Multiplicity(colour(LETTER).plus(colour(LETTER)), colour(LETTER));
  }

  private Colour colour(Sort sort) {
    List<Variable> fitting = variables.stream().filter(v -> v.sort().equals(sort)).toList();
    int choice = random.nextInt(8);
    if (!sort.components().isEmpty() && choice < 5) {
      return Colour.tuple(sort.components().stream().map(this::colour).toList());
    } else if (choice == 0) {
      return random.nextBoolean() ? colour(sort).successor() : colour(sort).predecessor();
    } else if (choice == 1 && sort.equals(NUMBER)) {
      return new Colour.Image(NUMBER, new int[] {1, 0, 1}, colour(LETTER));
    } else if (choice < 4 && sort.equals(Sort.BOOL)) {
      return new Colour.Truth(colour(LETTER).is(colour(LETTER)));
    }
    return fitting.isEmpty() || choice == 7
        ? new Colour.Constant(sort, random.nextLong(sort.size()))
        : pick(fitting);
  }

  private Guard guard(int depth) {
    Sort sort = pick(SORTS.subList(1, SORTS.size()));
    return switch (depth == 0 ? -1 : random.nextInt(9)) {
      case 0 -> guard(depth - 1).and(guard(depth - 1));
      case 1 -> guard(depth - 1).or(guard(depth - 1));
      case 2 -> guard(depth - 1).not();
      case 3 -> new Guard.Contains(bag(sort, 1), colour(sort));
      case 4 -> new Guard.CompareAmounts(Relation.AT_MOST, amount(), amount());
      case 5, 6 -> colour(sort).is(colour(sort));
      default -> new Guard.Compare(pick(List.of(Relation.values())), colour(sort), colour(sort));
    };
  }
}
