package org.semiflow.verifier.engines.symbolic;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.semiflow.logic.engine.Engine;
import org.semiflow.logic.engine.Evidence;
import org.semiflow.logic.engine.Goal;
import org.semiflow.logic.engine.Job;
import org.semiflow.logic.engine.OutOfReach;
import org.semiflow.logic.engine.Question;
import org.semiflow.net.Effort;
import org.semiflow.net.Net;
import org.semiflow.net.Pump;
import org.semiflow.net.SparseVector;
import org.semiflow.net.Trace;
import org.semiflow.statespace.PumpSearch;
import org.semiflow.statespace.symbolic.Race;
import org.semiflow.statespace.symbolic.SymbolicSpace;
import org.semiflow.structural.counting.Residue;
import org.semiflow.verifier.engines.Techniques;

/**
 * Builds all reachable markings as a decision diagram, and answers its goals on that one set. Goals
 * that only count are answered on a reduced net.
 */
public final class SymbolicEngine implements Engine {
  public static final String NAME = "symbolic";

  /** A race that has gone on for this long may be on an unbounded net. */
  private static final long SUSPICIOUS = 1_000_000;

  private static final long PUMP_EFFORT = 1_000_000;

  /** Tells the copies of a job apart, and stops the others once one has the reachable set. */
  private record Copies(Map<Goal, AtomicInteger> started, Set<Goal> served) {}

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public boolean accepts(Net net, Question question) {
    return !(question instanceof Question.ReachEach) && !(question instanceof Question.Ltl);
  }

  @Override
  public boolean swarms() {
    return true;
  }

  @Override
  public double weight() {
    return 2;
  }

  @Override
  public void run(Job job, Effort effort) {
    List<Goal> goals = job.open();
    if (goals.isEmpty()) {
      return;
    }
    boolean counting = true;
    for (Goal goal : goals) {
      counting &=
          goal.question() instanceof Question.Count || goal.question() instanceof Question.Bounded;
    }
    Residue residue =
        counting && job.allowed().test(Techniques.REDUCTION)
            ? Residue.of(job.net(), effort)
            : Residue.whole(job.net(), effort);
    explore(job, residue.net(), effort)
        .ifPresent(space -> new Answers(job, space, residue).settleAll(effort));
  }

  private static Optional<SymbolicSpace> explore(Job job, Net net, Effort effort) {
    Copies copies =
        job.problem()
            .fact(
                Copies.class,
                meter -> new Copies(new ConcurrentHashMap<>(), ConcurrentHashMap.newKeySet()),
                effort);
    Goal key = job.goals().get(0);
    int lane = copies.started.computeIfAbsent(key, goal -> new AtomicInteger()).getAndIncrement();
    Race race = new Race(net, lane);
    long start = effort.spent();
    boolean suspected = false;
    while (lane == 0 || !copies.served.contains(key)) {
      Optional<SymbolicSpace> space = race.advance(effort);
      if (space.isPresent()) {
        copies.served.add(key);
        return space;
      } else if (!suspected && effort.spent() - start > SUSPICIOUS) {
        suspected = true;
        Optional<Trace> pump =
            effort.attempt(PUMP_EFFORT, meter -> pump(job, meter)).flatMap(p -> p);
        if (pump.isPresent()) {
          settleByPump(job, pump.get());
          throw new OutOfReach("the net is unbounded, so no search of it can finish");
        }
      }
    }
    return Optional.empty();
  }

  /** Looks for a pump along random runs of growing length. */
  private static Optional<Trace> pump(Job job, Effort effort) {
    Net net = job.net();
    SplittableRandom random = new SplittableRandom(job.seed());
    for (int length = 8; length < 1 << 12; length += length / 8) {
      long[] marking = net.initialMarking();
      int[] run = new int[length];
      int steps = 0;
      while (steps < length) {
        effort.spend(10L + net.transitionCount());
        int[] enabled = net.enabled(marking);
        if (enabled.length == 0) {
          break;
        }
        run[steps] = enabled[random.nextInt(enabled.length)];
        net.fire(marking, run[steps++]);
      }
      Optional<Trace> pump =
          PumpSearch.along(net, Arrays.copyOf(run, steps), gain -> true, 32L * steps, effort);
      if (pump.isPresent()) {
        return pump;
      }
    }
    return Optional.empty();
  }

  private static void settleByPump(Job job, Trace pump) {
    SparseVector growth = Pump.growth(job.net(), pump);
    for (Goal goal : job.open()) {
      Question question = goal.question();
      if (question instanceof Question.Bounded
          || question instanceof Question.Count
          || (question instanceof Question.Maximum maximum && maximum.terms().dot(growth) > 0)) {
        goal.settle(false, new Evidence.Run(pump), NAME);
      }
    }
  }
}
