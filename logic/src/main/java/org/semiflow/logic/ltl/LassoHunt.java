package org.semiflow.logic.ltl;

import java.util.Arrays;
import java.util.Optional;
import java.util.SplittableRandom;
import org.semiflow.logic.search.IntStack;
import org.semiflow.logic.search.SuccessorOrder;
import org.semiflow.net.Effort;
import org.semiflow.net.Net;
import org.semiflow.net.Trace;

/**
 * Hunts for an accepted run by random walks through the product (Grosu and Smolka 2005), steered
 * towards acceptance. A step costs one firing, however many are enabled, and only the current walk
 * is remembered. It can only refute. Sound for every net; it knows nothing of fairness.
 */
public final class LassoHunt {
  private static final int LEAST_LENGTH_LOG = 5;
  private static final int MOST_LENGTH_LOG = 20;

  /** How many firings to try before an edge of the automaton counts as a dead end. */
  private static final int PATIENCE = 24;

  private static final int NONE = -2;

  private final Net net;
  private final Automaton automaton;
  private final SplittableRandom random;
  private final Effort effort;
  private final Walker walker;
  private final Valuation valuation;
  private final Compass compass;
  private final IntStack transitions = new IntStack();
  private final IntStack modes = new IntStack();
  private final IntStack options = new IntStack();
  private final SuccessorOrder order;

  /** For each acceptance set, the number of steps up to the last that was in it. */
  private final int[] lastPaid;

  /** Open addressing: the upper half of a hash, and the first step with it, counted from 1. */
  private long[] seen = new long[0];

  private long walks;
  private int samples;
  private double locality;
  private double hesitation;

  public LassoHunt(Net net, Automaton automaton, long seed, Effort effort) {
    this.net = net;
    this.automaton = automaton;
    this.effort = effort;
    random = new SplittableRandom(seed);
    walker = new Walker(net, random, effort);
    long[] marking = walker.marking;
    valuation = new Valuation(automaton, condition -> state -> condition.holds(marking), effort);
    compass = new Compass(automaton, terms -> state -> terms.dot(marking), random, effort);
    order = new SuccessorOrder(random);
    lastPaid = new int[automaton.sets()];
  }

  /** Walks until it finds a run, which is for ever if the formula holds. */
  public Counterexample hunt() {
    Optional<Counterexample> found = walk();
    while (found.isEmpty()) {
      found = walk();
    }
    return found.get();
  }

  /** One walk. Most are short; one twice as long comes about half as often. */
  public Optional<Counterexample> walk() {
    int length = restart();
    int mode = 0;
    while (transitions.size() < length) {
      effort.spend(12);
      int before = remember(mode);
      if (before >= 0 && isAcceptingLoop(before, mode)) {
        return Optional.of(new Counterexample(trace(before), false));
      }
      modes.push(mode);
      int transition = NONE;
      int edge = -1;
      listOptions(mode);
      while (transition == NONE && !options.isEmpty()) {
        edge = options.pop();
        if (automaton.isUniversal(automaton.target(edge))) {
          return Optional.of(new Counterexample(trace(transitions.size()), true));
        }
        transition = choose(automaton.target(edge));
      }
      if (transition == NONE || (transition == Product.STUTTER && isStuck())) {
        break;
      }
      if (transition != Product.STUTTER) {
        walker.fire(transition);
      }
      transitions.push(transition);
      for (int set = 0; set < lastPaid.length; set++) {
        if ((automaton.edge(edge).debts() & (1L << set)) == 0) {
          lastPaid[set] = transitions.size();
        }
      }
      mode = automaton.target(edge);
    }
    return Optional.empty();
  }

  /** Draws the policy of the next walk, and gives its length. */
  private int restart() {
    int log = Math.min(MOST_LENGTH_LOG, LEAST_LENGTH_LOG + Long.numberOfTrailingZeros(++walks));
    seen = new long[2 << log];
    effort.spend(20 + seen.length / 16);
    walker.restart();
    transitions.truncate(0);
    modes.truncate(0);
    Arrays.fill(lastPaid, 0);
    if (walks % 64 == 0) {
      compass.resample();
    }
    order.reshuffle(false);
    samples = random.nextBoolean() ? 1 : 2 << random.nextInt(4);
    locality = random.nextInt(3) == 0 ? 0 : 1 - Math.pow(0.5, random.nextInt(1, 8));
    hesitation = random.nextBoolean() ? 0 : 1 - Math.pow(0.5, random.nextInt(1, log));
    return 1 << log;
  }

  /** Whether the walk has stayed in a dead marking for longer than the automaton can need. */
  private boolean isStuck() {
    int earlier = transitions.size() - 4 * automaton.size() * lastPaid.length;
    return earlier >= 0 && transitions.get(earlier) == Product.STUTTER;
  }

  /** The step at which the walk first seemed to be where it is now, or -1. */
  private int remember(int mode) {
    long mixed = (walker.hash() + mode * 0x632BE59BD9B4E019L) * 0x9E3779B97F4A7C15L;
    int slot = (int) (mixed ^ (mixed >>> 40)) & (seen.length - 1);
    for (; seen[slot] != 0; slot = (slot + 1) & (seen.length - 1)) {
      if ((seen[slot] ^ mixed) >>> 32 == 0) {
        return (int) seen[slot] - 1;
      }
    }
    seen[slot] = (mixed >>> 32 << 32) | (transitions.size() + 1);
    return -1;
  }

  /** A hash proves nothing, so the markings themselves are compared. */
  private boolean isAcceptingLoop(int start, int mode) {
    for (int paid : lastPaid) {
      if (paid <= start) {
        return false;
      }
    }
    effort.spend(5L * start);
    return modes.get(start) == mode
        && Arrays.equals(Trace.of(fired(0, start)).replay(net).orElseThrow(), walker.marking);
  }

  private Trace trace(int loopStart) {
    return new Trace(fired(0, loopStart), fired(loopStart, transitions.size()));
  }

  private int[] fired(int from, int to) {
    int end = to;
    while (end > from && transitions.get(end - 1) == Product.STUTTER) {
      end--;
    }
    return Arrays.copyOf(transitions.from(from), end - from);
  }

  /** Stacks the edges that the marking allows. Hesitating puts off the jump towards acceptance. */
  private void listOptions(int mode) {
    boolean hesitates = !compass.isAccepting(mode) && random.nextDouble() < hesitation;
    boolean blind = random.nextInt(16) == 0 && hesitation > 0 && !compass.isAccepting(mode);
    valuation.forget();
    for (int e = automaton.firstEdge(mode); e < automaton.endEdge(mode); e++) {
      if (valuation.holds(automaton.edge(e).label(), 0)) {
        boolean first = automaton.isUniversal(automaton.target(e));
        boolean second = blind || (hesitates && automaton.target(e) == mode);
        order.offer(e, first ? 0 : second ? 1 : 2 + compass.rank(e), e);
      }
    }
    options.truncate(0);
    order.drainTo(options);
  }

  /** The best of a few firings after which the automaton can go on from this state. */
  private int choose(int mode) {
    int count = walker.countEnabled();
    if (count == 0) {
      return canGoOn(mode) ? Product.STUTTER : NONE;
    }
    // The transitions enabled last follow one process, which soon comes round again.
    int offset = random.nextDouble() < locality ? count - 1 : random.nextInt(count);
    int stride = count > PATIENCE ? 1 + random.nextInt(count / PATIENCE) : 1;
    int best = NONE;
    int least = Integer.MAX_VALUE;
    int wanted = samples;
    for (int i = 0; i < Math.min(count, PATIENCE) && wanted > 0 && least > 0; i++) {
      int transition = walker.enabled(Math.floorMod(offset - i * stride, count));
      walker.tryOut(transition);
      if (canGoOn(mode)) {
        wanted--;
        int distance = samples == 1 ? 0 : compass.distance(mode, 0);
        best = distance < least ? transition : best;
        least = Math.min(least, distance);
      }
      walker.undo(transition);
    }
    return best;
  }

  private boolean canGoOn(int mode) {
    valuation.forget();
    for (int e = automaton.firstEdge(mode); e < automaton.endEdge(mode); e++) {
      if (valuation.holds(automaton.edge(e).label(), 0)) {
        return true;
      }
    }
    return false;
  }
}
