package org.semiflow.performance.intervals;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.semiflow.net.Annotations;
import org.semiflow.net.Condition;
import org.semiflow.net.Effort;
import org.semiflow.net.Feature;
import org.semiflow.net.Model;
import org.semiflow.net.Net;
import org.semiflow.net.Timing;
import org.semiflow.net.Trace;
import org.semiflow.testkit.NaiveGraph;
import org.semiflow.testkit.RandomNets;
import org.semiflow.testkit.Seeds;

/**
 * The timed graph against a naive reference, which fires after each whole delay that is allowed.
 */
class DiscreteTimeTest {
  private record State(List<Long> marking, List<Integer> ages) {}

  private static List<Long> boxed(long[] marking) {
    return Arrays.stream(marking).boxed().toList();
  }

  /** The earliest time of each marking. No interval begins after 3, so ages stop at 9. */
  private static Map<List<Long>, Long> naive(Net net, Map<Integer, Timing> timings) {
    Map<List<Long>, Long> earliest = new HashMap<>();
    Set<State> seen = new HashSet<>();
    PriorityQueue<Map.Entry<Long, State>> pending = new PriorityQueue<>(Map.Entry.comparingByKey());
    pending.add(
        Map.entry(
            0L,
            new State(boxed(net.initialMarking()), Collections.nCopies(net.transitionCount(), 0))));
    while (!pending.isEmpty()) {
      Map.Entry<Long, State> next = pending.remove();
      State state = next.getValue();
      if (seen.add(state)) {
        earliest.putIfAbsent(state.marking, next.getKey());
        for (int wait = 0; wait <= 6; wait++) {
          for (State after : firings(net, timings, state, wait)) {
            pending.add(Map.entry(next.getKey() + wait, after));
          }
        }
      }
    }
    return earliest;
  }

  private static List<State> firings(Net net, Map<Integer, Timing> timings, State state, int wait) {
    long[] marking = state.marking.stream().mapToLong(tokens -> tokens).toArray();
    List<State> found = new ArrayList<>();
    for (int t : net.enabled(marking)) {
      Timing.Interval interval = (Timing.Interval) timings.get(t);
      if (state.ages.get(t) + wait > interval.latest()) {
        return List.of();
      } else if (state.ages.get(t) + wait >= interval.earliest()) {
        long[] between = marking.clone();
        Arrays.setAll(between, p -> marking[p] - net.inputs(t).get(p));
        long[] after = marking.clone();
        net.fire(after, t);
        found.add(
            new State(
                boxed(after),
                IntStream.range(0, net.transitionCount())
                    .mapToObj(
                        u ->
                            u != t
                                    && Stream.of(marking, between, after)
                                        .allMatch(each -> net.isEnabled(each, u))
                                ? Math.min(7, state.ages.get(u) + wait)
                                : 0)
                    .toList()));
      }
    }
    return found;
  }

  @Test
  void reachesTheSameMarkingsAtTheSameEarliestTimes() {
    Seeds.forEach(
        60,
        seed -> {
          Net net = RandomNets.bounded(seed, EnumSet.of(Feature.READ_ARCS, Feature.INHIBITOR_ARCS));
          if (NaiveGraph.of(net).markings().size() > 60 || net.transitionCount() > 7) {
            return;
          }
          SplittableRandom random = new SplittableRandom(seed);
          Map<Integer, Timing> timings = new HashMap<>();
          for (int t = 0; t < net.transitionCount(); t++) {
            int low = random.nextInt(3);
            timings.put(
                t,
                new Timing.Interval(
                    low,
                    false,
                    random.nextInt(5) == 0 ? Double.POSITIVE_INFINITY : low + random.nextInt(2),
                    false));
          }
          DiscreteTime time =
              new DiscreteTime(
                  Model.of(
                      net, new Annotations(Map.of(), Map.of(), timings, List.of(), List.of())));
          Map<List<Long>, Long> expected = naive(net, timings);
          for (long[] marking : NaiveGraph.of(net).markings()) {
            Arrival arrival = Arrival.of(time, Condition.marking(marking), Effort.unlimited());
            assertEquals(
                Optional.ofNullable(expected.get(boxed(marking))),
                arrival.earliest().map(Arrival.Run::time));
            arrival
                .latest()
                .ifPresent(
                    run -> {
                      assertTrue(run.time() >= expected.get(boxed(marking)));
                      assertArrayEquals(
                          marking, Trace.of(run.transitions()).replay(net).orElseThrow());
                    });
          }
        });
  }
}
