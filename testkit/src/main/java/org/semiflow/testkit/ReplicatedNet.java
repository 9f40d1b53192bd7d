package org.semiflow.testkit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.semiflow.net.ArcKind;
import org.semiflow.net.Condition;
import org.semiflow.net.Feature;
import org.semiflow.net.Net;
import org.semiflow.net.NetBuilder;
import org.semiflow.net.SparseVector;

/**
 * A random net of at most 600 markings that consists of copies of one process around shared places.
 * The copies stand apart, in a ring, in a clique or in pairs, so that the group varies.
 *
 * @param roles for each place of the process its copies, and then each shared place alone
 */
public record ReplicatedNet(Net net, List<int[]> roles) {
  private static final int STATE_LIMIT = 600;

  /**
   * The same seed always gives the same net. It has the {@link RandomNets#features} of the seed.
   */
  public static ReplicatedNet of(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    while (true) {
      ReplicatedNet drawn = draw(random, RandomNets.features(seed));
      if (NaiveGraph.upTo(drawn.net, STATE_LIMIT).map(NaiveGraph::size).orElse(0) >= 6) {
        return drawn;
      }
    }
  }

  /** The tokens in all copies of a place. */
  public SparseVector total(SplittableRandom random) {
    return SparseVector.ones(roles.get(random.nextInt(roles.size())));
  }

  /** A condition that mostly treats the copies alike, and otherwise singles out a few. */
  public Condition condition(SplittableRandom random) {
    int bound = random.nextInt(3) / 2;
    int[] role = roles.get(random.nextInt(roles.size()));
    Condition condition =
        switch (random.nextInt(5)) {
          case 0 -> RandomNets.condition(random, net, 1);
          case 1 -> Condition.atMost(SparseVector.of(role[0], 1), bound);
          case 2 ->
              Condition.and(
                  Arrays.stream(role)
                      .mapToObj(place -> Condition.atMost(SparseVector.of(place, 1), bound))
                      .toList());
          default -> Condition.atMost(SparseVector.ones(role), random.nextInt(3));
        };
    return random.nextBoolean() ? condition : condition.not();
  }

  private static ReplicatedNet draw(SplittableRandom random, Set<Feature> features) {
    NetBuilder net = Net.builder("replicated");
    int copies = random.nextInt(2, 7);
    int local = random.nextInt(2, 5);
    int all = local + random.nextInt(4);
    List<int[]> roles = new ArrayList<>();
    int places = 0;
    for (int role = 0; role < all; role++) {
      int tokens = role == 0 ? 1 : role < local ? random.nextInt(12) / 11 : random.nextInt(3);
      boolean limited = features.contains(Feature.CAPACITIES) && random.nextInt(3) == 0;
      long capacity = limited ? tokens + random.nextInt(1, 3) : Net.UNLIMITED;
      roles.add(new int[role < local ? copies : 1]);
      for (int copy = 0; copy < roles.get(role).length; copy++) {
        roles.get(role)[copy] = net.place("p" + places++, tokens);
        net.capacity(roles.get(role)[copy], capacity);
      }
    }
    int topology = random.nextInt(5);
    int transitions = 0;
    for (int step = 0; step < local || random.nextInt(3) == 0; step++) {
      long pattern = random.nextLong();
      for (int copy = 0; copy < copies; copy++) {
        for (int partner : partners(topology, copy, copies, pattern % 2 == 0)) {
          int t = net.transition("t" + transitions++);
          SplittableRandom same = new SplittableRandom(pattern);
          int to = same.nextInt(5) == 0 ? same.nextInt(local) : (step + 1) % local;
          net.arc(ArcKind.INPUT, roles.get(step % local)[copy], t, 1);
          net.arc(ArcKind.OUTPUT, roles.get(to)[copy], t, 1);
          addStrayArcs(same, features, net, t, roles, partner);
        }
      }
    }
    return new ReplicatedNet(net.build(), roles);
  }

  private static int[] partners(int topology, int copy, int copies, boolean sociable) {
    return switch (sociable ? topology : 0) {
      case 0 -> new int[] {copy};
      case 1 -> new int[] {(copy + 1) % copies};
      case 2 -> new int[] {(copy + 1) % copies, (copy + copies - 1) % copies};
      case 3 -> IntStream.range(0, copies).filter(other -> other != copy).toArray();
      default -> new int[] {Math.min(copies - 1, copy ^ 1)};
    };
  }

  private static void addStrayArcs(
      SplittableRandom random,
      Set<Feature> features,
      NetBuilder net,
      int transition,
      List<int[]> roles,
      int partner) {
    for (ArcKind kind : ArcKind.values()) {
      if (RandomNets.allowed(kind, features) && random.nextInt(3) == 0) {
        int[] role = roles.get(random.nextInt(roles.size()));
        net.arc(kind, role[partner % role.length], transition, 1 + random.nextInt(6) / 5);
      }
    }
    if (features.contains(Feature.PRIORITIES) && random.nextInt(4) == 0) {
      net.priority(transition, 1);
    }
  }
}
