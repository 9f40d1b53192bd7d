package org.semiflow.structural.reduce;

import java.util.ArrayList;
import java.util.List;

/**
 * Removes a hidden place by joining each of its producers with each of its consumers (Berthelot
 * 1987; Haddad and Pradat-Peyre 2006). Producers do not need the place, and consumers take all that
 * they need of it. A place is left alone if the net would gain transitions.
 */
abstract class Agglomeration implements Rule {
  /** Joining copies arcs, so transitions past this size are joined with small ones only. */
  private static final int MOST_NEW_ARCS = 2000;

  /** Tests the remaining premises, and records the step and what it takes to lift it. */
  abstract boolean prepare(
      NetEditor net, int place, List<Move> producers, List<Move> consumers, long weight);

  @Override
  public final void apply(NetEditor net) {
    for (int place : net.places()) {
      if (net.isHidden(place)) {
        agglomerate(net, place);
      }
    }
  }

  private void agglomerate(NetEditor net, int place) {
    List<Move> producers = new ArrayList<>();
    List<Move> consumers = new ArrayList<>();
    long weight = 0;
    long producerArcs = 0;
    long consumerArcs = 0;
    for (Move move : net.around(place)) {
      long need = move.needs.get(place);
      if (need == 0) {
        producers.add(move);
        producerArcs += move.needs.size() + move.effect.size();
      } else if (move.effect.get(place) == -need && (weight == 0 || weight == need)) {
        consumers.add(move);
        consumerArcs += move.needs.size() + move.effect.size();
        weight = need;
      } else {
        return;
      }
    }
    long pairs = (long) producers.size() * consumers.size();
    long newArcs = producerArcs * (consumers.size() - 1) + consumerArcs * (producers.size() - 1);
    if (pairs == 0
        || pairs > producers.size() + consumers.size()
        || newArcs > MOST_NEW_ARCS
        || !prepare(net, place, producers, consumers, weight)) {
      return;
    }
    for (Move producer : producers) {
      for (Move consumer : consumers) {
        net.join(producer, consumer, producer.effect.get(place) / weight);
      }
    }
    producers.forEach(net::remove);
    consumers.forEach(net::remove);
    net.remove(place);
  }

  /**
   * Whether the place starts empty, and each producer is silent and feeds one firing of it alone.
   */
  static boolean producersCanWait(NetEditor net, int place, List<Move> producers, long weight) {
    for (Move producer : producers) {
      for (int i = 0; i < producer.effect.size(); i++) {
        if (producer.effect.value(i) > 0
            && (producer.effect.index(i) != place || producer.effect.value(i) != weight)) {
          return false;
        }
      }
      if (!net.isSilent(producer)) {
        return false;
      }
    }
    return net.initial[place] == 0;
  }
}
