package org.semiflow.verifier.portfolio;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.semiflow.logic.engine.Engine;
import org.semiflow.logic.engine.Goal;
import org.semiflow.logic.engine.Problem;
import org.semiflow.net.Effort;
import org.semiflow.structural.reduce.Behaviour;
import org.semiflow.verifier.engines.Techniques;

/**
 * The engines at work on some goals of one net.
 *
 * <p>Engines that serve many goals at once start straight away. Beside them the net is reduced, and
 * again each time half of the goals have closed; a much smaller net takes its goals over as a new
 * stage. Goals that are still open after a while each get a net and engines of their own too.
 */
final class Stage {
  private static final double WORTH_MOVING = 0.9;
  private static final double WORTH_RESTARTING = 0.7;
  private static final int FEW_GOALS = 40;
  private static final double APART_DELAY_MILLIS = 60;

  /** Whether a stage works on its goals together, on each apart, or both. */
  enum Scope {
    TOGETHER,
    APART,
    ALL,
    /** Together, and with only the engines that store no markings. */
    CHEAP
  }

  private final Portfolio portfolio;
  private final Problem problem;
  private final Scope scope;

  Stage(Portfolio portfolio, Problem problem, Scope scope) {
    this.portfolio = portfolio;
    this.problem = problem;
    this.scope = scope;
  }

  /** Starts the work; {@code reduced} says that reducing the net for all the goals is no use. */
  void start(List<Goal> goals, boolean reduced) {
    List<Goal> all = new ArrayList<>();
    Map<Optional<Behaviour>, Group> groups = new LinkedHashMap<>();
    for (Goal goal : goals) {
      if (goal.isOpen() && !Portfolio.settleAtOnce(problem, goal)) {
        Optional<Behaviour> behaviour =
            portfolio.reduces(problem.net())
                ? Reductions.shared(problem.net(), goal.question())
                : Optional.empty();
        all.add(groups.computeIfAbsent(behaviour, Group::new).add(goal));
      }
    }
    if (scope != Scope.APART) {
      portfolio.spawnEngines(
          problem,
          all,
          engine ->
              scope == Scope.CHEAP ? Techniques.CHEAP.contains(engine.name()) : !engine.isPerGoal(),
          1,
          portfolio.cores());
    }
    groups.values().forEach(group -> group.start(reduced));
  }

  /** Goals that one reduced net can serve. Engines work on stand-ins, which can be dropped. */
  private final class Group {
    final Optional<Behaviour> behaviour;
    final List<Goal> goals = new ArrayList<>();
    final List<Goal> standIns = new ArrayList<>();
    final AtomicBoolean handedOver = new AtomicBoolean();
    int open;
    int reduceAt;
    boolean separated = scope == Scope.TOGETHER || scope == Scope.CHEAP;

    Group(Optional<Behaviour> behaviour) {
      this.behaviour = behaviour;
    }

    Goal add(Goal goal) {
      Goal standIn = goal.equivalent(goal.question(), UnaryOperator.identity());
      goals.add(goal);
      standIns.add(standIn);
      open++;
      return standIn;
    }

    void start(boolean reduced) {
      reduceAt = reduced ? open / 2 : open;
      review(0);
      goals.forEach(goal -> goal.whenSettled(answer -> review(1)));
    }

    void review(int closed) {
      boolean reduce;
      boolean separate;
      synchronized (this) {
        open -= closed;
        reduce = open > 0 && open <= reduceAt && behaviour.isPresent() && scope != Scope.APART;
        reduceAt = reduce ? open / 2 : reduceAt;
        separate = !separated && (open <= FEW_GOALS || scope == Scope.APART);
        separated |= separate;
      }
      if (reduce) {
        double worthwhile = closed == 0 ? WORTH_MOVING : WORTH_RESTARTING;
        Scheduler.Share share =
            new Scheduler.Share(2, closed == 0 ? 0 : APART_DELAY_MILLIS / 2, false);
        portfolio.spawn(
            Techniques.REDUCTION, share, standIns, effort -> reduce(worthwhile, effort));
      }
      if (separate) {
        Scheduler.Share share =
            new Scheduler.Share(1, scope == Scope.APART ? 0 : APART_DELAY_MILLIS, false);
        portfolio.spawn("separation", share, standIns, effort -> separate());
      }
    }

    void reduce(double worthwhile, Effort effort) {
      List<Goal> left = new ArrayList<>(goals);
      left.removeIf(goal -> !goal.isOpen());
      Optional<Reductions.Moved> moved =
          Reductions.move(problem.net(), left, behaviour.orElseThrow(), worthwhile, effort);
      if (moved.isPresent() && !handedOver.getAndSet(true)) {
        new Stage(portfolio, moved.get().problem(), scope).start(moved.get().goals(), true);
        standIns.forEach(Goal::drop);
      }
    }

    void separate() {
      List<Goal> left = new ArrayList<>(standIns);
      left.removeIf(goal -> !goal.isOpen());
      for (Goal goal : left) {
        double weight = 1 / Math.sqrt(left.size());
        int swarm = Math.max(1, portfolio.cores() / left.size());
        portfolio.spawn(
            Techniques.REDUCTION,
            new Scheduler.Share(weight, 0, false),
            List.of(goal),
            effort -> apart(goal, weight, swarm, effort));
      }
    }

    void apart(Goal goal, double weight, int swarm, Effort effort) {
      Optional<Reductions.Moved> moved =
          behaviour.isEmpty() || (goals.size() == 1 && scope == Scope.ALL)
              ? Optional.empty()
              : Reductions.move(
                  problem.net(),
                  List.of(goal),
                  Reductions.alone(goal.question(), behaviour.get(), effort),
                  1,
                  effort);
      Problem own = moved.map(Reductions.Moved::problem).orElse(problem);
      List<Goal> single = moved.map(Reductions.Moved::goals).orElse(List.of(goal));
      if (!Portfolio.settleAtOnce(own, single.get(0))) {
        boolean muchSmaller =
            Reductions.size(own.net()) <= WORTH_RESTARTING * Reductions.size(problem.net());
        portfolio.spawnEngines(own, single, Engine::isPerGoal, weight, swarm);
        portfolio.spawnEngines(
            own, single, engine -> muchSmaller && !engine.isPerGoal(), weight / 2, 1);
      }
    }
  }
}
