package org.semiflow.dataflow.rewrite;

import static org.semiflow.dataflow.rewrite.Term.list;
import static org.semiflow.dataflow.rewrite.Term.part;

import java.util.ArrayList;
import java.util.List;
import org.semiflow.dataflow.rewrite.Operator.AccumulatingFilter;
import org.semiflow.dataflow.rewrite.Operator.Filter;
import org.semiflow.dataflow.rewrite.Operator.Join;
import org.semiflow.dataflow.rewrite.Operator.Mapping;
import org.semiflow.dataflow.rewrite.Operator.Merge;
import org.semiflow.dataflow.rewrite.Operator.Scan;

/** The right-hand sides of the {@link Rule}s, with their costs. */
final class Rewrites {
  private static final Term SECOND = new Term(Rewrites.class, (x, c) -> part(x, 1));
  private static final Term NON_EMPTY =
      Term.derived("non-empty", List.of(), (x, c) -> !list(x).isEmpty());
  private static final Term FLATTEN =
      Term.derived(
          "flatten",
          List.of(),
          (x, c) -> list(x).stream().flatMap(inner -> list(inner).stream()).toList());

  private Rewrites() {}

  /** Two operators, of which the first feeds the second. */
  record Site(Program first, Program second) {
    Program input() {
      return first.inputs().get(0);
    }

    Program fused(Operator both) {
      return new Program(
          first.name() + "+" + second.name(),
          both,
          new Cost.Fused(first.cost, second.cost),
          first.inputs());
    }

    /** The second, a filter, goes ahead of the first, a map, and does its work too. */
    Program probed(Operator filter) {
      return first.on(
          new Program(
              second.name() + " of " + first.name(),
              filter,
              new Cost.Probing(first.cost, second.cost),
              first.inputs()));
    }

    /** The second works on the lists that the first expands. */
    Program liftedAhead() {
      return first.on(lifted(second, input()));
    }

    /** The first works on the windows that the second makes. */
    Program liftedBehind() {
      return lifted(first, second.on(input()));
    }

    /** The second works on each input of the first, a merge. */
    Program distributed() {
      return first.on(first.inputs().stream().map(second::on).toList());
    }
  }

  static Program fuseFilters(Filter first, Filter second, Site at) {
    return at.fused(new Filter(first.test().and(second.test())));
  }

  static Program fuseFilterBefore(Filter first, AccumulatingFilter second, Site at) {
    Term update =
        Term.derived(
            "guarded",
            List.of(first, second),
            (x, c) -> first.test().holds(x, Term.NONE) ? second.update().of(x, c) : c);
    return at.fused(
        new AccumulatingFilter(update, second.initial(), first.test().and(second.test())));
  }

  static Program fuseFilterAfter(AccumulatingFilter first, Filter second, Site at) {
    return at.fused(
        new AccumulatingFilter(first.update(), first.initial(), first.test().and(second.test())));
  }

  static Program fuseAccumulators(AccumulatingFilter first, AccumulatingFilter second, Site at) {
    Term update =
        Term.derived(
            "both updates",
            List.of(first, second),
            (x, c) ->
                List.of(
                    first.update().of(x, part(c, 0)),
                    first.test().holds(x, part(c, 0))
                        ? second.update().of(x, part(c, 1))
                        : part(c, 1)));
    Term test =
        Term.derived(
            "both tests",
            List.of(first, second),
            (x, c) -> first.test().holds(x, part(c, 0)) && second.test().holds(x, part(c, 1)));
    return at.fused(
        new AccumulatingFilter(update, List.of(first.initial(), second.initial()), test));
  }

  /** The update must see the mapped value too. */
  static Program accumulateBeforeMap(Mapping map, AccumulatingFilter filter, Site at) {
    return at.probed(
        new AccumulatingFilter(
            filter.update().after(map.function()),
            filter.initial(),
            filter.test().after(map.function())));
  }

  /** An operator made to work within each list of a stream. */
  private static Program lifted(Program original, Program lists) {
    String name = "each " + original.name();
    Cost cost = new Cost.Lifted(original.cost);
    Operator operator = original.operator();
    if (operator instanceof AccumulatingFilter filter) {
      Scan batch =
          new Scan(
              Term.derived("batch", List.of(filter), (x, c) -> batch(filter, list(x), part(c, 0))),
              List.of(filter.initial(), List.of()));
      return new Program(
          "kept",
          new Mapping(SECOND),
          Cost.Service.FREE,
          List.of(new Program(name, batch, cost, List.of(lists))));
    } else if (operator instanceof Scan scan) {
      Term update =
          Term.derived(
              "resume",
              List.of(scan),
              (x, c) -> states(scan, list(x), part(c, list(c).size() - 1)));
      return new Program(
          name,
          new Scan(update, List.of(scan.initial())),
          cost,
          List.of(
              new Program("non-empty", new Filter(NON_EMPTY), Cost.Service.FREE, List.of(lists))));
    }
    Term within =
        operator instanceof Mapping map
            ? map.function().each()
            : operator instanceof Filter filter ? filter.test().keep() : FLATTEN;
    return new Program(name, new Mapping(within), cost, List.of(lists));
  }

  /** The state after a list, and the elements that were kept. */
  private static Object batch(AccumulatingFilter filter, List<?> values, Object initial) {
    List<Event> events = Event.untimed(values.toArray());
    List<?> states = states(new Scan(filter.update(), initial), values, initial);
    return List.of(
        states.isEmpty() ? initial : states.get(states.size() - 1),
        values(
            new AccumulatingFilter(filter.update(), initial, filter.test())
                .apply(List.of(events))));
  }

  private static List<?> states(Scan scan, List<?> values, Object initial) {
    return values(new Scan(scan.update(), initial).apply(List.of(Event.untimed(values.toArray()))));
  }

  private static List<?> values(List<Event> events) {
    return events.stream().map(Event::value).toList();
  }

  /** Moves a map or a scan from the second input of a join to its output. */
  static List<Program> afterJoin(Program join, Class<? extends Operator> kind) {
    if (!(join.operator() instanceof Join) || !kind.isInstance(join.inputs().get(1).operator())) {
      return List.of();
    }
    Program moved = join.inputs().get(1);
    Term inner =
        moved.operator() instanceof Scan scan
            ? scan.update()
            : ((Mapping) moved.operator()).function();
    boolean stateful = moved.operator() instanceof Scan;
    Term onSecond =
        Term.derived(
            "second",
            List.of(inner, stateful),
            (x, c) -> List.of(part(x, 0), inner.of(part(x, 1), stateful ? part(c, 1) : Term.NONE)));
    Operator operator =
        moved.operator() instanceof Scan scan
            ? new Scan(onSecond, List.of(Term.NONE, scan.initial()))
            : new Mapping(onSecond);
    Program early = join.on(List.of(join.inputs().get(0), moved.inputs().get(0)));
    return List.of(
        new Program(
            moved.name() + " on second", operator, new Cost.OnSecond(moved.cost), List.of(early)));
  }

  /** Moves an operator that ends every input of a merge to its output. */
  static List<Program> afterMerge(Program merge, Class<? extends Operator> kind) {
    if (!(merge.operator() instanceof Merge)) {
      return List.of();
    }
    Program first = merge.inputs().get(0);
    boolean alike =
        kind.isInstance(first.operator())
            && merge.inputs().stream()
                .allMatch(
                    input ->
                        input.operator().equals(first.operator()) && input.cost.equals(first.cost));
    return alike
        ? List.of(
            first.on(
                merge.on(merge.inputs().stream().map(input -> input.inputs().get(0)).toList())))
        : List.of();
  }

  /** Absorbs a merge that is the last input of another, or any other input. */
  static List<Program> absorbMerges(Program merge, boolean last) {
    List<Program> flattened = new ArrayList<>();
    int count = merge.operator() instanceof Merge ? merge.inputs().size() : 0;
    for (int i = last ? Math.max(0, count - 1) : 0; i < count; i++) {
      if (merge.inputs().get(i).operator() instanceof Merge) {
        List<Program> inputs = new ArrayList<>(merge.inputs());
        inputs.addAll(i, inputs.remove(i).inputs());
        flattened.add(merge.on(inputs));
      }
    }
    return flattened;
  }
}
