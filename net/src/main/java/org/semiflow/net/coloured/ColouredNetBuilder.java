package org.semiflow.net.coloured;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.semiflow.net.InputException;
import org.semiflow.net.coloured.Colour.Variable;
import org.semiflow.net.coloured.ColouredNet.Arc;
import org.semiflow.net.coloured.ColouredNet.Place;
import org.semiflow.net.coloured.ColouredNet.Transition;

/**
 * Assembles a {@link ColouredNet}. Nodes are numbered in the order they are added. A fault, such as
 * an inscription of the wrong sort, throws {@link InputException}.
 */
public final class ColouredNetBuilder {
  private final String name;
  private final List<Variable> variables = new ArrayList<>();
  private final List<Place> places = new ArrayList<>();
  private final List<TransitionBuilder> transitions = new ArrayList<>();
  private final Set<String> taken = new HashSet<>();

  ColouredNetBuilder(String name) {
    this.name = name;
  }

  public Variable variable(String variableName, Sort sort) {
    claim("variables", variableName);
    Variable variable = new Variable(variableName, sort, variables.size());
    variables.add(variable);
    return variable;
  }

  /** Adds an empty place and returns its number. */
  public int place(String id, Sort sort) {
    return place(id, Bag.empty(sort));
  }

  /** Adds a place with the sort of its initial marking, and returns its number. */
  public int place(String id, Bag initial) {
    return place(id, id, initial.sort(), initial);
  }

  public int place(String id, String label, Sort sort, Bag initial) {
    claim("places", id);
    sort.require(initial.sort(), "the initial marking of '" + id + "'");
    if (!initial.variables().isEmpty()) {
      throw new InputException("the initial marking of '" + id + "' has a variable");
    }
    places.add(new Place(id, label, sort, initial));
    return places.size() - 1;
  }

  public TransitionBuilder transition(String id) {
    return transition(id, id);
  }

  public TransitionBuilder transition(String id, String label) {
    claim("transitions", id);
    TransitionBuilder transition = new TransitionBuilder(id, label);
    transitions.add(transition);
    return transition;
  }

  public ColouredNet build() {
    List<Transition> built = new ArrayList<>();
    for (TransitionBuilder transition : transitions) {
      built.add(transition.build());
    }
    return new ColouredNet(name, variables, places, built);
  }

  private void claim(String kind, String id) {
    if (!taken.add(kind + id)) {
      throw new InputException("two " + kind + " are called '" + id + "'");
    }
  }

  /** Collects the guard and the arcs of one transition. Parallel arcs add up. */
  public final class TransitionBuilder {
    private final String id;
    private final String label;
    private final List<Guard> guards = new ArrayList<>();
    private final Map<Integer, List<Bag>> inputs = new TreeMap<>();
    private final Map<Integer, List<Bag>> outputs = new TreeMap<>();
    private final BitSet used = new BitSet();

    private TransitionBuilder(String id, String label) {
      this.id = id;
      this.label = label;
    }

    /** Adds a guard; all of them must hold. */
    public TransitionBuilder when(Guard guard) {
      guard.collectVariables(used);
      guards.add(guard);
      return this;
    }

    public TransitionBuilder takes(int place, Bag tokens) {
      return arc(inputs, place, tokens);
    }

    public TransitionBuilder puts(int place, Bag tokens) {
      return arc(outputs, place, tokens);
    }

    private TransitionBuilder arc(Map<Integer, List<Bag>> arcs, int place, Bag tokens) {
      Place end = places.get(place);
      end.sort().require(tokens.sort(), "the arc between '" + end.id() + "' and '" + id + "'");
      tokens.collectVariables(used);
      arcs.putIfAbsent(place, new ArrayList<>());
      arcs.get(place).add(tokens);
      return this;
    }

    private Transition build() {
      List<Variable> own = new ArrayList<>();
      for (int v = used.nextSetBit(0); v >= 0; v = used.nextSetBit(v + 1)) {
        own.add(variables.get(v));
      }
      Guard guard = new Guard.Junction(true, guards);
      return new Transition(id, label, guard, merge(inputs), merge(outputs), List.copyOf(own));
    }

    private List<Arc> merge(Map<Integer, List<Bag>> arcs) {
      List<Arc> merged = new ArrayList<>();
      for (Map.Entry<Integer, List<Bag>> entry : arcs.entrySet()) {
        List<Bag> bags = entry.getValue();
        Bag sum = bags.size() == 1 ? bags.get(0) : new Bag.Sum(bags.get(0).sort(), bags);
        merged.add(new Arc(entry.getKey(), sum));
      }
      return List.copyOf(merged);
    }
  }
}
