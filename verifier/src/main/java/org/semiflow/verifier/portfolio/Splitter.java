package org.semiflow.verifier.portfolio;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.semiflow.logic.engine.Evidence;
import org.semiflow.logic.engine.Goal;
import org.semiflow.logic.engine.Question;
import org.semiflow.net.Condition;
import org.semiflow.net.Net;
import org.semiflow.net.Trace;
import org.semiflow.verifier.engines.Techniques;

/** Breaks composite questions into the goals that engines take, and joins the answers again. */
final class Splitter {
  private final Net net;
  private final List<Goal> leaves;

  private Splitter(Net net, List<Goal> leaves) {
    this.net = net;
    this.leaves = leaves;
  }

  /** Adds the goals that decide this one. */
  static void split(Net net, Goal goal, List<Goal> leaves) {
    new Splitter(net, leaves).split(goal);
  }

  private void split(Goal goal) {
    Question question = goal.question();
    if (question instanceof Question.ReachEach each) {
      splitEach(goal, each.targets());
    } else if (question instanceof Question.Live live) {
      splitLive(goal, live.groups());
    } else if (question instanceof Question.Home home && home.initial()) {
      refuteBy(goal, new Question.Deadlock(Condition.marking(net.initialMarking()).not()), true);
      leaves.add(goal);
    } else {
      leaves.add(goal);
    }
  }

  private void splitEach(Goal goal, List<Condition> targets) {
    List<Goal> parts = new ArrayList<>();
    for (Condition target : targets) {
      parts.add(goal.part(new Question.Reach(target)));
    }
    if (parts.isEmpty()) {
      goal.settle(true, new Evidence.Runs(List.of()), Techniques.SIMPLIFICATION);
    }
    AtomicInteger left = new AtomicInteger(parts.size());
    for (Goal part : parts) {
      part.whenSettled(
          answer -> {
            if (!answer.yes()) {
              goal.settle(false, Evidence.Parts.of(part.question(), answer), answer.technique());
            } else if (left.decrementAndGet() == 0) {
              goal.settle(true, runs(parts), answer.technique());
            }
          });
    }
    leaves.addAll(parts);
  }

  /** Many targets are met along one run, which is kept once. */
  private static Evidence runs(List<Goal> parts) {
    Set<int[]> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    List<Trace> traces = new ArrayList<>();
    for (Goal part : parts) {
      Evidence evidence = part.answer().orElseThrow().evidence();
      if (!(evidence instanceof Evidence.Run run)) {
        return evidence instanceof Evidence.Search
            ? evidence
            : new Evidence.Search("the reachable markings");
      }
      if (seen.add(run.trace().prefix())) {
        traces.add(run.trace());
      }
    }
    return new Evidence.Runs(traces);
  }

  /** A deadlock or a dead transition refutes liveness, and is much easier to find. */
  private void splitLive(Goal goal, List<int[]> groups) {
    if (groups.isEmpty()) {
      goal.settle(
          true,
          new Evidence.Argument("there is no transition to ask it of"),
          Techniques.SIMPLIFICATION);
      return;
    }
    refuteBy(goal, new Question.Deadlock(Condition.of(true)), true);
    refuteBy(
        goal,
        new Question.ReachEach(
            groups.stream().map(group -> Condition.enabled(net, group)).toList()),
        false);
    leaves.add(goal);
  }

  /** Asks a question whose answer, if it is {@code refuting}, makes the goal's answer no. */
  private void refuteBy(Goal goal, Question question, boolean refuting) {
    Goal part = goal.part(question);
    part.whenSettled(
        answer -> {
          if (answer.yes() == refuting) {
            goal.settle(false, Evidence.Parts.of(question, answer), answer.technique());
          }
        });
    split(part);
  }
}
