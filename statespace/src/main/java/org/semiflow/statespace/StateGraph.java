package org.semiflow.statespace;

import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import org.semiflow.net.Condition;
import org.semiflow.net.Effort;
import org.semiflow.net.Net;
import org.semiflow.net.SparseVector;
import org.semiflow.statespace.packed.Layout;

/**
 * A reachability graph that is built as it is visited. States are numbered as they are found; 0 is
 * the initial marking. A graph belongs to one thread.
 *
 * <p>The edges that leave a state are numbered from {@link #firstEdge} up to, and not including,
 * {@link #endEdge}. Asking for either computes the successors once. A dead marking has no edge.
 */
public interface StateGraph {
  /** The whole graph of a net. Expanding a state is charged to the effort. */
  static StateGraph of(Net net, Effort effort) {
    return of(Layout.of(net), Reduction.NONE, effort);
  }

  /** The graph that a reduction leaves. Its paths are runs once {@link Reduction#lift}ed. */
  static StateGraph of(Layout layout, Reduction reduction, Effort effort) {
    return new LazyGraph(layout, reduction, effort);
  }

  Net net();

  /** The number of states found so far. */
  int size();

  int firstEdge(int state);

  int endEdge(int state);

  /** The state that an edge leads to. */
  int target(int edge);

  /** The transition that an edge fires. */
  int transition(int edge);

  /** A fresh copy of a state's marking. */
  long[] marking(int state);

  /** Compiles a condition into a fast test on states. */
  IntPredicate test(Condition condition);

  /** Compiles a weighted sum of places into a fast function of states. */
  IntToLongFunction sum(SparseVector terms);
}
