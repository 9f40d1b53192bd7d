package org.semiflow.statespace;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.semiflow.net.Condition;
import org.semiflow.net.Effort;
import org.semiflow.net.Feature;
import org.semiflow.net.Net;
import org.semiflow.net.SparseVector;
import org.semiflow.net.Trace;
import org.semiflow.testkit.RandomNets;
import org.semiflow.testkit.Seeds;

class CoverabilitySetTest {
  /** Backward search over minimal markings (Abdulla et al. 1996), in the plainest way. */
  private static boolean isCoverable(Net net, long[] target) {
    List<long[]> basis = new ArrayList<>(List.of(target));
    Queue<long[]> pending =
        new PriorityQueue<>(Comparator.comparingLong(m -> Arrays.stream(m).sum()));
    for (long[] after = target; after != null; after = pending.poll()) {
      if (covers(net.initialMarking(), after)) {
        return true;
      }
      for (int t = 0; t < net.transitionCount(); t++) {
        long[] before = new long[target.length];
        for (int p = 0; p < before.length; p++) {
          before[p] = Math.max(net.needs(t).get(p), after[p] - net.effect(t).get(p));
        }
        if (basis.stream().noneMatch(known -> covers(before, known))) {
          basis.removeIf(known -> covers(known, before));
          pending.removeIf(known -> covers(known, before));
          basis.add(before);
          pending.add(before);
        }
      }
    }
    return false;
  }

  private static boolean covers(long[] large, long[] small) {
    return IntStream.range(0, large.length).allMatch(p -> large[p] >= small[p]);
  }

  @Test
  void agreesWithBackwardSearchAndGivesRealRuns() {
    AtomicInteger unbounded = new AtomicInteger();
    Seeds.forEach(
        300,
        seed -> {
          Net net = RandomNets.any(seed, Set.of(Feature.READ_ARCS));
          CoverabilitySet set = CoverabilitySet.of(net, Effort.unlimited());
          for (int place : set.unboundedPlaces()) {
            unbounded.incrementAndGet();
            long[] end =
                set.runInto(Condition.atLeast(SparseVector.of(place, 1), 40))
                    .orElseThrow()
                    .replay(net)
                    .orElseThrow();
            assertTrue(end[place] >= 40);
          }
          SplittableRandom random = new SplittableRandom(seed);
          long[] target = new long[net.placeCount()];
          random.ints(3, 0, target.length).forEach(place -> target[place]++);
          Condition goal =
              Condition.and(
                  IntStream.range(0, target.length)
                      .mapToObj(p -> Condition.atLeast(SparseVector.of(p, 1), target[p]))
                      .toList());
          Optional<Trace> run = set.runInto(goal);
          assertEquals(isCoverable(net, target), run.isPresent());
          run.ifPresent(trace -> assertTrue(goal.holds(trace.replay(net).orElseThrow())));
        });
    assertTrue(unbounded.get() > 50);
  }
}
