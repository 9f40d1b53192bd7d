package org.semiflow.statespace.symbolic;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.semiflow.net.Effort;
import org.semiflow.net.Net;

/**
 * Builds a net's reachable set under several encodings in turns, until one finishes. No heuristic
 * picks a good order reliably, and a bad one costs exponentially more. Later entrants get smaller
 * shares, and each resumes where it stopped.
 */
public final class Race {
  private static final long SHORTEST_TURN = 400_000;

  private final Orders orders;
  private final List<Entrant> entrants = new ArrayList<>();
  private int entered;
  private @Nullable ArithmeticException tooLarge;

  private static final class Entrant {
    final SymbolicSpace space;
    final int handicap;
    long spent;

    Entrant(SymbolicSpace space, int handicap) {
      this.space = space;
      this.handicap = handicap;
    }
  }

  /** Races in different lanes, counted from 0, favour different orders. */
  public Race(Net net, int lane) {
    orders = new Orders(net, 2 * (lane % 4));
  }

  /**
   * Gives one entrant a turn, and returns its space if it has finished.
   *
   * @throws ArithmeticException if no encoding can hold the net's tokens
   * @throws OutOfMemoryError if the last entrant runs out of memory
   */
  public Optional<SymbolicSpace> advance(Effort effort) {
    Entrant next = null;
    for (Entrant entrant : entrants) {
      if (next == null || entrant.spent * entrant.handicap < next.spent * next.handicap) {
        next = entrant;
      }
    }
    if (orders.hasNext() && (next == null || next.spent >= SHORTEST_TURN * (entered / 2))) {
      if (next == null || next.spent > 0) {
        orders
            .next(effort)
            .ifPresent(
                encoding ->
                    entrants.add(new Entrant(new SymbolicSpace(encoding, effort), 2 + entered++)));
        return Optional.empty();
      }
    }
    if (next == null) {
      throw tooLarge != null ? tooLarge : new ArithmeticException("no encoding fits the net");
    }
    return run(next, effort);
  }

  private Optional<SymbolicSpace> run(Entrant entrant, Effort effort) {
    long turn = Math.max(SHORTEST_TURN, entrant.spent / 3);
    entrant.spent += turn;
    try {
      Optional<Boolean> exact = effort.attempt(turn, entrant.space::explore);
      if (exact.orElse(false)) {
        entrants.clear();
        entrant.space.resume(effort);
        return Optional.of(entrant.space);
      } else if (exact.isPresent()) {
        entrants.remove(entrant);
      }
    } catch (ArithmeticException limit) {
      tooLarge = limit;
      entrants.remove(entrant);
    } catch (OutOfMemoryError full) {
      entrants.remove(entrant);
      if (entrants.isEmpty()) {
        throw full;
      }
    }
    return Optional.empty();
  }
}
