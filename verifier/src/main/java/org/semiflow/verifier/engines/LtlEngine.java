package org.semiflow.verifier.engines;

import org.semiflow.logic.Facts;
import org.semiflow.logic.engine.Engine;
import org.semiflow.logic.engine.Evidence;
import org.semiflow.logic.engine.Goal;
import org.semiflow.logic.engine.Job;
import org.semiflow.logic.engine.Question;
import org.semiflow.logic.ltl.Automaton;
import org.semiflow.logic.ltl.Counterexample;
import org.semiflow.logic.ltl.Fairness;
import org.semiflow.logic.ltl.ProductSearch;
import org.semiflow.logic.ltl.Shortener;
import org.semiflow.net.Effort;
import org.semiflow.net.Net;
import org.semiflow.statespace.Reduction;
import org.semiflow.statespace.StateGraph;

/** Checks one LTL formula by searching the product with its automaton for a fair, accepted run. */
public final class LtlEngine implements Engine {
  public static final String NAME = "product";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public boolean accepts(Net net, Question question) {
    return question instanceof Question.Ltl;
  }

  @Override
  public boolean isPerGoal() {
    return true;
  }

  @Override
  public boolean swarms() {
    return true;
  }

  @Override
  public double weight() {
    return 1.5;
  }

  @Override
  public void run(Job job, Effort effort) {
    for (Goal goal : job.open()) {
      Question.Ltl ltl = (Question.Ltl) goal.question();
      Automaton automaton = violations(job, ltl, effort);
      StateGraph graph = Graphs.of(job, Reduction.NONE, false, effort);
      ProductSearch search =
          new ProductSearch(graph, automaton, ltl.fairness(), job.seed(), effort);
      if (search.check()) {
        goal.settle(
            true,
            new Evidence.Search(
                Graphs.covered(graph) + (ltl.fairness().isNone() ? "" : " for a fair violation")),
            NAME);
      } else {
        refute(job, goal, search.counterexample().orElseThrow(), automaton, NAME, effort);
      }
    }
  }

  static Automaton violations(Job job, Question.Ltl ltl, Effort effort) {
    return Automaton.ofViolations(ltl.formula(), effort).given(job.net(), Facts.NONE, effort);
  }

  static void refute(
      Job job,
      Goal goal,
      Counterexample found,
      Automaton automaton,
      String technique,
      Effort effort) {
    Fairness fairness = ((Question.Ltl) goal.question()).fairness();
    Counterexample shown =
        job.explain()
            ? Shortener.shorten(
                found, StateGraph.of(job.net(), effort), automaton, fairness, effort)
            : found;
    goal.settle(false, new Evidence.Run(shown.trace()), technique);
  }
}
