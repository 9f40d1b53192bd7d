package org.semiflow.verifier.engines;

import org.semiflow.logic.engine.Engine;
import org.semiflow.logic.engine.Job;
import org.semiflow.logic.engine.Question;
import org.semiflow.net.Effort;
import org.semiflow.net.Net;
import org.semiflow.statespace.BreadthFirstSearch;
import org.semiflow.statespace.Reduction;
import org.semiflow.statespace.packed.Layout;
import org.semiflow.structural.PlaceBounds;

/** Answers all its goals by one breadth-first search, with shortest traces. */
public final class ExplicitEngine implements Engine {
  public static final String NAME = "explicit";

  /** About this much work is done before invariants are worth computing. */
  private static final long WITHOUT_INVARIANTS = 60_000;

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public boolean accepts(Net net, Question question) {
    return Goals.isAboutMarkings(question) || question instanceof Question.Count;
  }

  @Override
  public void run(Job job, Effort effort) {
    if (job.problem().known(PlaceBounds.class).isEmpty()
        && effort
            .attempt(WITHOUT_INVARIANTS, meter -> search(job, Layout.of(job.net()), false, meter))
            .isPresent()) {
      return;
    }
    search(job, job.problem().layout(effort), job.problem().bounds(effort).isBounded(), effort);
  }

  private static boolean search(Job job, Layout layout, boolean bounded, Effort effort) {
    GoalObserver observer = new GoalObserver(job, NAME);
    BreadthFirstSearch.Trail trail =
        observer.wantsTraces()
            ? BreadthFirstSearch.Trail.FOR_TRACES
            : bounded ? BreadthFirstSearch.Trail.NONE : BreadthFirstSearch.Trail.FOR_PUMPS;
    observer.conclude(BreadthFirstSearch.run(layout, Reduction.NONE, observer, trail, effort));
    return true;
  }
}
