package org.semiflow.verifier.engines;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.semiflow.logic.engine.Engine;
import org.semiflow.logic.engine.Evidence;
import org.semiflow.logic.engine.Goal;
import org.semiflow.logic.engine.Job;
import org.semiflow.logic.engine.Question;
import org.semiflow.logic.reach.SleepSetSearch;
import org.semiflow.net.Condition;
import org.semiflow.net.Effort;
import org.semiflow.net.Net;
import org.semiflow.net.Trace;
import org.semiflow.statespace.Reduction;
import org.semiflow.statespace.StateGraph;
import org.semiflow.statespace.stubborn.StubbornSets;
import org.semiflow.structural.symmetry.Automorphisms;
import org.semiflow.structural.symmetry.ConditionOrbits;

/**
 * Searches for one goal best first, with stubborn sets that are aimed at it; for a deadlock, sleep
 * sets get a try first. If that takes long and the net is symmetric, searches that use the symmetry
 * join in, with equal shares of the effort.
 */
public final class PartialOrderEngine implements Engine {
  public static final String NAME = "partial-order";

  /** Most witnesses are found sooner without a quotient, so it waits longer than elsewhere. */
  private static final int PATIENCE = 5;

  /** Sleep sets are costly to store, so they get about this many markings for each transition. */
  private static final long SLEEPING_MARKINGS = 10;

  private static final long MOST_SLEEP_EFFORT = 200_000_000;

  private final Pruning.Policy policy;

  public PartialOrderEngine() {
    this(Pruning.Policy.WHEN_WORTHWHILE);
  }

  PartialOrderEngine(Pruning.Policy policy) {
    this.policy = policy;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public boolean accepts(Net net, Question question) {
    return StubbornSets.accepts(net)
        && (question instanceof Question.Reach
            || question instanceof Question.Deadlock
            || question instanceof Question.Maximum);
  }

  @Override
  public boolean isPerGoal() {
    return true;
  }

  @Override
  public double weight() {
    return 1.5;
  }

  @Override
  public void run(Job job, Effort effort) {
    Optional<StubbornSets> sets = Pruning.stubbornSets(job, effort);
    for (Goal goal : job.open()) {
      if (goal.question() instanceof Question.Deadlock deadlock
          && sets.isPresent()
          && policy != Pruning.Policy.ALWAYS) {
        long limit = SLEEPING_MARKINGS * job.net().transitionCount() * job.net().arcCount();
        effort.attempt(
            Math.min(limit, MOST_SLEEP_EFFORT),
            meter -> withSleepSets(job, goal, deadlock, sets.get(), meter));
      }
      long[] start = job.problem().initial();
      Hunt plain = new Hunt(job, goal.question(), start, sets, Pruning.NONE, effort);
      long until = effort.spent() + PATIENCE * policy.patience(job.net());
      while (goal.isOpen() && effort.spent() < until) {
        plain.advance(goal, NAME);
      }
      if (goal.isOpen()) {
        List<Hunt> hunts = symmetric(job, goal.question(), sets, effort);
        hunts.add(plain);
        share(hunts, goal, effort);
      }
    }
  }

  private static boolean withSleepSets(
      Job job, Goal goal, Question.Deadlock deadlock, StubbornSets sets, Effort effort) {
    StateGraph graph = Graphs.of(job, Reduction.NONE, false, effort);
    Optional<Trace> run = new SleepSetSearch(graph, sets, effort).deadlock(deadlock.among());
    Evidence search =
        new Evidence.Search(Goals.markings(graph.size()) + ", with stubborn and sleep sets");
    goal.settle(run.isPresent(), run.<Evidence>map(Evidence.Run::new).orElse(search), NAME);
    return true;
  }

  /** A search of the quotient, and one for a single disjunct of each orbit, where they help. */
  private List<Hunt> symmetric(
      Job job, Question question, Optional<StubbornSets> sets, Effort effort) {
    List<Hunt> hunts = new ArrayList<>();
    long[] start = job.problem().initial();
    Automorphisms group = Pruning.group(job, Pruning.observed(question), effort).orElse(null);
    if (group == null || group.fixesPlaces()) {
      return hunts;
    }
    if (question instanceof Question.Reach reach && reach.target() instanceof Condition.Or any) {
      List<Condition> some = new ArrayList<>();
      for (List<Integer> orbit : new ConditionOrbits(group, any.operands(), effort).classes()) {
        some.add(any.operands().get(orbit.get(0)));
      }
      if (some.size() < any.operands().size()) {
        Question narrowed = new Question.Reach(Condition.or(some));
        hunts.add(new Hunt(job, narrowed, start, sets, Pruning.NONE, effort));
      }
    }
    Pruning quotient = Pruning.by(group, policy, effort);
    if (!quotient.isNone()) {
      hunts.add(new Hunt(job, question, start, sets, quotient, effort));
    }
    return hunts;
  }

  private static void share(List<Hunt> hunts, Goal goal, Effort effort) {
    long[] served = new long[hunts.size()];
    while (goal.isOpen()) {
      int next = 0;
      for (int i = 1; i < served.length; i++) {
        next = served[i] < served[next] ? i : next;
      }
      long before = effort.spent();
      hunts.get(next).advance(goal, NAME);
      served[next] += effort.spent() - before;
    }
  }
}
