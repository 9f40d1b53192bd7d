package org.semiflow.net.families;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.semiflow.net.InputException;
import org.semiflow.net.Net;

class FamilyTest {
  private static Set<List<Long>> markings(Net net) {
    Set<List<Long>> seen = new HashSet<>();
    Deque<long[]> pending = new ArrayDeque<>(List.of(net.initialMarking()));
    while (!pending.isEmpty()) {
      long[] marking = pending.pop();
      if (seen.add(Arrays.stream(marking).boxed().toList())) {
        for (int t : net.enabled(marking)) {
          pending.push(marking.clone());
          net.fire(pending.getFirst(), t);
        }
      }
    }
    return seen;
  }

  @Test
  void familiesHaveTheirKnownSizes() {
    assertEquals(243, markings(Family.PHILOSOPHERS.of(5)).size());
    assertEquals(4600, markings(Family.KANBAN.of(2)).size());
    assertEquals(7 * 16, markings(Family.LOCK.of(5)).size());
    assertEquals(1 + 4 * 27, markings(Family.DATABASE.of(4)).size());
    assertEquals(4 * 3 * 8, markings(Family.TOKEN_RING.of(4)).size());
    assertEquals(9 * 4 + 2 * 8, markings(Family.READERS_WRITERS.of(2)).size());
  }

  @Test
  void badNamesAndSizesAreRefused() {
    assertEquals(Family.TOKEN_RING, Family.named("token-ring"));
    assertThrows(InputException.class, () -> Family.named("ring"));
    assertThrows(InputException.class, () -> Family.PHILOSOPHERS.of(1));
    assertThrows(InputException.class, () -> Family.DATABASE.of(1_000_000));
  }
}
