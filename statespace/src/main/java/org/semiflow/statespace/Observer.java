package org.semiflow.statespace;

import java.util.function.Consumer;
import java.util.function.Supplier;
import org.semiflow.net.Trace;
import org.semiflow.statespace.packed.Layout;

/** What a {@link BreadthFirstSearch} shows its markings to. */
public interface Observer {
  /** Wants nothing but the counts. */
  Observer NONE = layout -> visit -> {};

  /** The marking that a thread is at. Valid only during the call that receives it. */
  interface Visit {
    /** The array that holds the packed marking. */
    long[] words();

    /** Where the marking starts in {@link #words}. */
    int at();

    /** How many transitions the search fires from the marking; 0 only if it is dead. */
    int degree();

    /** A shortest run to the marking, in a search that keeps traces. It can be asked for later. */
    Supplier<Trace> trace();
  }

  /**
   * One thread's view. It gets each marking once, level by level. It is asked for anew when the
   * layout changes, and when {@link #version} does.
   */
  Consumer<Visit> inspector(Layout layout);

  /** Changes when inspectors should be made anew, such as after goals have closed. */
  default int version() {
    return 0;
  }

  /** Hears that the search starts again, and will show the markings so far once more. */
  default void restarted() {}

  /** The units of effort that inspecting a marking takes, where that is more than a few. */
  default int cost() {
    return 0;
  }

  /** Whether the search may stop. */
  default boolean isSatisfied() {
    return false;
  }

  /** Receives a proof that the net is unbounded, and tells whether to search on all the same. */
  default boolean pumped(Trace pump) {
    return false;
  }

  /** Hears the counts so far, between rounds of the search. */
  default void progress(long stored, long edges) {}
}
