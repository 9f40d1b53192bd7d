package org.semiflow.statespace.symbolic;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.SplittableRandom;
import org.semiflow.net.Effort;
import org.semiflow.net.Net;

/**
 * Tunes the order of a small net with many tokens by experiment. It saturates the net with only a
 * few tokens, keeps each random change of order that makes this cheaper, and adds tokens whenever
 * the experiment has become too cheap to tell orders apart.
 */
final class Pilot {
  private static final int MOST_PLACES = 120;
  private static final int FEW_TOKENS = 2;
  private static final long LEAST_COST = 30_000;
  private static final long MOST_COST = 4_000_000;

  private final Net net;
  private final long most;
  private final SplittableRandom random;
  private final Queue<List<int[]>> proposals = new ArrayDeque<>();
  private List<int[]> order = List.of();
  private long cost = MOST_COST;
  private long tokens = FEW_TOKENS;
  private int failures;
  private boolean improved;

  Pilot(Net net, long seed) {
    this.net = net;
    most = Arrays.stream(net.initialMarking()).max().orElse(0);
    random = new SplittableRandom(seed);
  }

  /** Whether there is anything to experiment on. */
  boolean isUseful() {
    return tokens < most && !(order.isEmpty() && proposals.isEmpty());
  }

  /** It will go on from this encoding if that beats the best so far. */
  void propose(Encoding encoding) {
    if (net.placeCount() <= MOST_PLACES && encoding.height() == net.placeCount()) {
      proposals.add(List.of(encoding.variables()));
    }
  }

  /** Makes one experiment. */
  void step(Effort effort) {
    effort.spend(1_000);
    if (!proposals.isEmpty()) {
      order = order.isEmpty() ? proposals.element() : order;
      attempt(proposals.remove(), effort);
      return;
    } else if (cost < LEAST_COST || (failures > 6 * order.size() && cost < MOST_COST / 8)) {
      tokens += Math.max(1, tokens / 3);
      failures = 0;
      cost = MOST_COST;
      attempt(order, effort);
      return;
    }
    List<int[]> changed = new ArrayList<>(order);
    int a = random.nextInt(order.size());
    int reach = random.nextBoolean() ? order.size() : 4;
    int b = random.nextInt(Math.max(0, a - reach), Math.min(order.size(), a + reach));
    List<int[]> part = changed.subList(Math.min(a, b), Math.max(a, b) + 1);
    switch (random.nextInt(8)) {
      case 0 -> Collections.reverse(part);
      case 1 -> Collections.reverse(random.nextBoolean() ? changed : changed.subList(0, a));
      case 2, 3 -> Collections.rotate(part, random.nextInt(part.size()));
      default -> Collections.rotate(part, a < b ? -1 : 1);
    }
    if (!changed.equals(order)) {
      attempt(changed, effort);
    }
  }

  /** The best encoding, if it has changed since it was last taken. */
  Optional<Encoding> take() {
    boolean fresh = improved;
    improved = false;
    return fresh ? Optional.of(encoding(order)) : Optional.empty();
  }

  private Encoding encoding(List<int[]> variables) {
    return new Encoding(net, variables.toArray(new int[0][]));
  }

  private void attempt(List<int[]> candidate, Effort effort) {
    long[] marking = net.initialMarking();
    for (int p = 0; p < marking.length; p++) {
      long scaled = (long) Math.ceil((double) marking[p] / most * tokens);
      marking[p] = Math.max(scaled, Math.min(marking[p], FEW_TOKENS));
    }
    SymbolicSpace space = new SymbolicSpace(encoding(candidate), effort);
    long spent =
        effort
            .attempt(
                cost,
                meter -> {
                  space.resume(meter);
                  space.descendants(marking);
                  return meter.spent();
                })
            .orElse(Long.MAX_VALUE);
    failures = spent < 0.98 * cost ? 0 : failures + 1;
    if (spent <= cost) {
      improved |= spent < cost && !candidate.equals(order);
      order = candidate;
      cost = spent;
    }
  }
}
