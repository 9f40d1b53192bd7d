package org.semiflow.performance.bounds;

import com.google.ortools.linearsolver.MPConstraint;
import com.google.ortools.linearsolver.MPSolver;
import com.google.ortools.linearsolver.MPSolverParameters;
import com.google.ortools.linearsolver.MPVariable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.semiflow.net.Effort;
import org.semiflow.net.InputException;
import org.semiflow.net.Numerals;
import org.semiflow.net.SparseVector;
import org.semiflow.performance.Measures;
import org.semiflow.performance.Solvers;
import org.semiflow.performance.TimedNet;
import org.semiflow.performance.Unavailable;
import org.semiflow.performance.simulation.Experiment;
import org.semiflow.verifier.Options;

/**
 * The cheapest initial tokens, such as buffers and processors, that reach a cycle time.
 *
 * <p>For a marked graph with fixed delays it is exact: an integer program gains a constraint for
 * each circuit that its last solution left too slow. For any other net, the operational laws
 * propose the cheapest marking that could do, and tokens are added until verification and
 * simulation confirm it.
 */
public final class Sizing {
  private static final double SLACK = 1e-9;
  private static final int MOST_POINTS = 100;
  private static final int MOST_ADDITIONS = 60;

  /**
   * An initial marking, what its chosen places cost, and its cycle time: exact, or a confidence
   * interval.
   */
  public record Design(long[] marking, double cost, Measures.Range cycleTime) {}

  private final TimedNet timed;
  private final SortedMap<Integer, Double> prices;
  private final OptionalInt reference;
  private final Options options;
  private final Supplier<Effort> meters;
  private final Effort effort;
  private final Optional<MarkedGraph> graph;

  /** The priced places may get any number of tokens. The others keep theirs. */
  public Sizing(
      TimedNet timed,
      Map<Integer, Double> prices,
      OptionalInt reference,
      Options options,
      Supplier<Effort> meters) {
    if (prices.isEmpty()
        || !prices.values().stream().allMatch(price -> price > 0 && Double.isFinite(price))) {
      throw new InputException("sizing needs at least one place, and prices above 0");
    }
    this.timed = timed;
    this.prices = new TreeMap<>(prices);
    this.reference = reference;
    this.options = options;
    this.meters = meters;
    effort = meters.get();
    graph = MarkedGraph.of(timed);
  }

  public boolean isExact() {
    return graph.isPresent();
  }

  /**
   * A design whose cycle time is at most the target.
   *
   * @throws Unavailable if none is found
   */
  public Design cheapest(double target) {
    if (graph.isEmpty()) {
      List<Design> path = confirm(propose(target), target);
      Design last = path.isEmpty() ? null : path.get(path.size() - 1);
      if (last == null || last.cycleTime.upper() > target * (1 + SLACK)) {
        throw new Unavailable(
            "no marking that was tried reaches it in simulation"
                + (last == null ? "" : "; the best has " + Numerals.real(last.cycleTime.middle())));
      }
      return last;
    }
    try (Circuits circuits = new Circuits(graph.get())) {
      return circuits.solve(target * (1 + SLACK));
    }
  }

  /** Designs that are each dearer and faster than the last, until the target or no gain is left. */
  public List<Design> curve(double target) {
    if (graph.isEmpty()) {
      return confirm(propose(Double.POSITIVE_INFINITY), target);
    }
    List<Design> curve = new ArrayList<>();
    try (Circuits circuits = new Circuits(graph.get())) {
      for (double limit = Double.MAX_VALUE; limit > target && curve.size() < MOST_POINTS; ) {
        Design design = circuits.solve(limit);
        curve.removeIf(earlier -> earlier.cost >= design.cost * (1 - SLACK));
        curve.add(design);
        limit = design.cycleTime.upper() * (1 - SLACK);
      }
    } catch (Unavailable noGain) {
      if (curve.isEmpty()) {
        throw noGain;
      }
    }
    return curve;
  }

  private Design design(long[] marking, Measures.Range cycleTime) {
    return new Design(
        marking,
        prices.entrySet().stream()
            .mapToDouble(price -> price.getValue() * (double) marking[price.getKey()])
            .sum(),
        cycleTime);
  }

  private Map<Integer, MPVariable> choices(MPSolver solver) {
    Map<Integer, MPVariable> choices = new TreeMap<>();
    prices.forEach(
        (place, price) -> {
          MPVariable tokens =
              solver.makeIntVar(0, Math.min(1e9, (double) timed.net().capacity(place)), "");
          solver.objective().setCoefficient(tokens, price);
          choices.put(place, tokens);
        });
    return choices;
  }

  private long[] optimise(MPSolver solver, Map<Integer, MPVariable> choices) {
    MPSolverParameters exact = new MPSolverParameters();
    exact.setDoubleParam(MPSolverParameters.DoubleParam.RELATIVE_MIP_GAP, 0);
    MPSolver.ResultStatus status = solver.solve(exact);
    effort.spend(1_000_000);
    if (status != MPSolver.ResultStatus.OPTIMAL) {
      throw new Unavailable("no tokens in those places reach that cycle time");
    }
    long[] marking = timed.net().initialMarking();
    choices.forEach((place, tokens) -> marking[place] = Math.round(tokens.solutionValue()));
    return marking;
  }

  /** The program of a marked graph. Its constraints stay valid as the limit falls. */
  private final class Circuits implements AutoCloseable {
    final MarkedGraph circuits;
    final MPSolver solver = Solvers.linear(true);
    final Map<Integer, MPVariable> choices = choices(solver);

    Circuits(MarkedGraph circuits) {
      this.circuits = circuits;
    }

    Design solve(double limit) {
      while (true) {
        long[] marking = optimise(solver, choices);
        List<MarkedGraph.Circuit> slow = circuits.empty(marking);
        if (slow.isEmpty()) {
          MarkedGraph.Pace pace = circuits.pace(marking, effort);
          MarkedGraph.Circuit[] limits =
              reference.isPresent()
                  ? new MarkedGraph.Circuit[] {pace.limits()[reference.getAsInt()]}
                  : pace.limits();
          slow = MarkedGraph.distinct(limits).filter(circuit -> circuit.ratio() > limit).toList();
          if (slow.isEmpty()) {
            return design(
                marking, Measures.Range.of(new MarkedGraph.Pace(limits).slowest().ratio()));
          }
        }
        slow.forEach(circuit -> require(circuit, marking, limit));
      }
    }

    void require(MarkedGraph.Circuit circuit, long[] marking, double limit) {
      int[] chosen = Arrays.stream(circuit.places()).filter(choices::containsKey).toArray();
      if (chosen.length == 0) {
        throw new Unavailable("no chosen place relieves " + circuits.describe(circuit));
      }
      double wanted = Math.max((double) circuit.tokens() + 1, Math.ceil(circuit.delay() / limit));
      MPConstraint enough =
          solver.makeConstraint(
              wanted - (double) (circuit.tokens() - SparseVector.ones(chosen).dot(marking)),
              Double.POSITIVE_INFINITY);
      Arrays.stream(chosen).forEach(place -> enough.setCoefficient(choices.get(place), 1));
    }

    @Override
    public void close() {
      solver.delete();
    }
  }

  /** No cheaper marking can reach the target. */
  private long[] propose(double target) {
    Assumptions.requireNoRace(timed);
    try (OperationalLaws laws = new OperationalLaws(timed, true)) {
      Map<Integer, MPVariable> choices = choices(laws.solver);
      choices.forEach(
          (place, tokens) -> {
            laws.balances[place].setBounds(0, 0);
            laws.balances[place].setCoefficient(tokens, -1);
          });
      laws.throughput[reference.orElse(0)].setLb(Math.max(1e-3, laws.unit / target * (1 - SLACK)));
      return optimise(laws.solver, choices);
    }
  }

  /** Adds the token that gains most for its price, until simulation is sure of the target. */
  private List<Design> confirm(long[] proposal, double target) {
    List<Design> path = new ArrayList<>();
    Design current = measure(proposal);
    for (int added = 0; added <= MOST_ADDITIONS; added++) {
      if (Double.isFinite(current.cycleTime.upper())
          && (path.isEmpty()
              || current.cycleTime.upper() < path.get(path.size() - 1).cycleTime.lower())) {
        path.add(current);
      }
      Design from = current;
      if (from.cycleTime.upper() <= target * (1 + SLACK)) {
        return path.contains(from) ? path : Stream.concat(path.stream(), Stream.of(from)).toList();
      }
      Optional<Design> best =
          prices.keySet().stream()
              .filter(place -> from.marking[place] < timed.net().capacity(place))
              .map(
                  place -> {
                    long[] more = from.marking.clone();
                    more[place]++;
                    return measure(more);
                  })
              .max(
                  Comparator.comparingDouble(
                          (Design next) ->
                              (1 / next.cycleTime.middle() - 1 / from.cycleTime.middle())
                                  / (next.cost - from.cost))
                      .thenComparingLong(
                          next ->
                              prices.keySet().stream()
                                  .mapToLong(place -> next.marking[place])
                                  .min()
                                  .orElse(0)));
      if (best.isEmpty()) {
        break;
      }
      current = best.get();
    }
    return path;
  }

  /** The cycle time is infinite where the net is not shown to keep going. */
  private Design measure(long[] marking) {
    TimedNet sized = timed.withInitialMarking(marking);
    try {
      Assumptions.requireSteady(sized, options);
    } catch (Unavailable stuck) {
      effort.spend(1_000_000);
      return design(marking, Measures.Range.of(Double.POSITIVE_INFINITY));
    }
    Measures.Range rate =
        new Experiment(10, 0, -1, 0.95, options.seed())
            .averages(sized, options.threads(), meters)
            .measures()
            .throughput()
            .get(reference.orElse(0));
    return design(marking, new Measures.Range(Math.max(0, rate.lower()), rate.upper()).inverse());
  }
}
