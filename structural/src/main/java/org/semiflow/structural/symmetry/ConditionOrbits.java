package org.semiflow.structural.symmetry;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.semiflow.net.Condition;
import org.semiflow.net.Effort;
import org.semiflow.net.SparseVector;
import org.semiflow.net.Trace;

/**
 * Sorts conditions into classes whose members automorphisms take to one another, so that a question
 * about each place or transition is asked once for each orbit. A generator is applied only to the
 * conditions that mention a place it moves.
 */
public final class ConditionOrbits {
  private record Link(int to, Permutation generator) {}

  private final int places;
  private final List<List<Link>> links = new ArrayList<>();
  private final DisjointSets joined;
  private final List<List<Integer>> classes;

  /** Hears that a run to one condition has been turned into a run to another. */
  public interface Receiver {
    void accept(int condition, Trace run);
  }

  public ConditionOrbits(Automorphisms group, List<Condition> conditions, Effort effort) {
    places = group.net().placeCount();
    joined = new DisjointSets(conditions.size());
    Map<Object, Integer> numbers = new HashMap<>();
    SparseVector[] supports = new SparseVector[conditions.size()];
    for (int i = 0; i < supports.length; i++) {
      SparseVector.Builder support = new SparseVector.Builder();
      Object form =
          form(
              conditions.get(i),
              place -> {
                support.add(place, 1);
                return place;
              },
              effort);
      supports[i] = support.build();
      links.add(new ArrayList<>());
      numbers.putIfAbsent(form, i);
      link(i, numbers.getOrDefault(form, i), Permutation.IDENTITY, Permutation.IDENTITY);
    }
    SparseVector[] mentioning = SparseVector.transpose(supports, places);

    for (Permutation generator : group.generators()) {
      SparseVector.Builder affected = new SparseVector.Builder();
      for (int place : generator.moved(places)) {
        for (int i : mentioning[place].support()) {
          affected.add(i, 1);
        }
      }
      Permutation inverse = generator.inverse();
      for (int i : affected.build().support()) {
        int image = numbers.getOrDefault(form(conditions.get(i), generator::image, effort), i);
        link(i, image, generator, inverse);
      }
    }
    Map<Integer, List<Integer>> byRoot = new LinkedHashMap<>();
    for (int i = 0; i < supports.length; i++) {
      byRoot.computeIfAbsent(joined.find(i), root -> new ArrayList<>()).add(i);
    }
    classes = List.copyOf(byRoot.values());
  }

  private void link(int from, int to, Permutation forth, Permutation back) {
    if (joined.find(from) != joined.find(to)) {
      joined.union(from, to);
      links.get(from).add(new Link(to, forth));
      links.get(to).add(new Link(from, back));
    }
  }

  /** The image of a condition, as a value in which the order of operands plays no part. */
  private static Object form(Condition condition, IntUnaryOperator image, Effort effort) {
    if (condition instanceof Condition.AtMost atom) {
      effort.spend(10 + 4L * atom.terms().size());
      return new Condition.AtMost(atom.terms().renumber(image), atom.bound());
    }
    Set<Object> operands = new HashSet<>();
    for (Condition operand : condition.operands()) {
      operands.add(form(operand, image, effort));
    }
    return List.of(condition instanceof Condition.And, operands);
  }

  /** The positions of the conditions, by class. Either all of a class can be reached, or none. */
  public List<List<Integer>> classes() {
    return classes;
  }

  /** Turns a run to one condition into runs to the others of its class. */
  public void spread(int from, Trace run, Receiver receiver) {
    Map<Integer, int[]> runs = new HashMap<>(Map.of(from, run.prefix()));
    Deque<Integer> pending = new ArrayDeque<>(List.of(from));
    while (!pending.isEmpty()) {
      int source = pending.remove();
      int[] steps = Objects.requireNonNull(runs.get(source));
      for (Link link : links.get(source)) {
        if (!runs.containsKey(link.to)) {
          int[] mapped = new int[steps.length];
          Arrays.setAll(mapped, i -> link.generator.image(places + steps[i]) - places);
          runs.put(link.to, mapped);
          pending.add(link.to);
          receiver.accept(link.to, Trace.of(mapped));
        }
      }
    }
  }
}
