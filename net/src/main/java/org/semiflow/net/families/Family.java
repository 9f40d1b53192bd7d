package org.semiflow.net.families;

import java.util.Arrays;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.semiflow.net.ArcKind;
import org.semiflow.net.InputException;
import org.semiflow.net.Net;
import org.semiflow.net.NetBuilder;
import org.semiflow.net.Spelling;

/** A net for each size. */
public enum Family {
  /** Philosophers who take either fork first, and can deadlock: 3^n markings. */
  PHILOSOPHERS(2, 100_000, Family::philosophers),
  /** Philosophers who take the fork with the lower number first, and cannot deadlock. */
  ORDERED_PHILOSOPHERS(2, 100_000, Family::orderedPhilosophers),
  /** So many readers, who share access, and as many writers, who do not. */
  READERS_WRITERS(1, 100_000, Family::readersWriters),
  /** Stations that pass round the right to enter their critical sections. */
  TOKEN_RING(2, 100_000, Family::tokenRing),
  /** Sites that send each update to all others, and wait for every acknowledgement. */
  DATABASE(2, 300, Family::database),
  /** Four production cells, each with so many cards. */
  KANBAN(1, Integer.MAX_VALUE, Family::kanban),
  /** Identical clients of one lock: (n + 2) 2^(n - 1) markings. */
  LOCK(1, 100_000, Family::lock);

  private final int least;
  private final int most;

  @SuppressWarnings("ImmutableEnumChecker") // references to static methods
  private final ObjIntConsumer<NetBuilder> assembly;

  Family(int least, int most, ObjIntConsumer<NetBuilder> assembly) {
    this.least = least;
    this.most = most;
    this.assembly = assembly;
  }

  /** What users call the family. */
  public String word() {
    return Spelling.word(this);
  }

  public static List<String> words() {
    return Arrays.stream(values()).map(Family::word).toList();
  }

  /** The family with this {@link #word}. */
  public static Family named(String word) {
    int position = words().indexOf(word);
    if (position < 0) {
      throw new InputException(
          "no family is named '" + word + "'; there are " + String.join(", ", words()));
    }
    return values()[position];
  }

  /** The net of this size. */
  public Net of(int size) {
    if (size < least || size > most) {
      throw new InputException(word() + " takes a size from " + least + " to " + most);
    }
    NetBuilder net = Net.builder(word() + "-" + size);
    assembly.accept(net, size);
    return net.build();
  }

  private static void philosophers(NetBuilder net, int size) {
    int[] forks = row(net, "fork_", size, 1);
    for (int i = 0; i < size; i++) {
      int left = forks[i];
      int right = forks[(i + 1) % size];
      int think = net.place("think_" + i, 1);
      int hasLeft = net.place("hasLeft_" + i, 0);
      int hasRight = net.place("hasRight_" + i, 0);
      int eat = net.place("eat_" + i, 0);
      net.transition("takeLeft_" + i, all(think, left), all(hasLeft));
      net.transition("takeRight_" + i, all(think, right), all(hasRight));
      net.transition("thenRight_" + i, all(hasLeft, right), all(eat));
      net.transition("thenLeft_" + i, all(hasRight, left), all(eat));
      net.transition("release_" + i, all(eat), all(think, left, right));
    }
  }

  private static void orderedPhilosophers(NetBuilder net, int size) {
    int[] forks = row(net, "fork_", size, 1);
    for (int i = 0; i < size; i++) {
      int first = forks[Math.min(i, (i + 1) % size)];
      int second = forks[Math.max(i, (i + 1) % size)];
      int think = net.place("think_" + i, 1);
      int hasFirst = net.place("hasFirst_" + i, 0);
      int eat = net.place("eat_" + i, 0);
      net.transition("takeFirst_" + i, all(think, first), all(hasFirst));
      net.transition("takeSecond_" + i, all(hasFirst, second), all(eat));
      net.transition("release_" + i, all(eat), all(think, first, second));
    }
  }

  private static void readersWriters(NetBuilder net, int size) {
    int permits = net.place("permits", size);
    for (int i = 0; i < size; i++) {
      client(net, "reader_" + i, "reading_" + i, permits, 1);
      client(net, "writer_" + i, "writing_" + i, permits, size);
    }
  }

  private static void lock(NetBuilder net, int size) {
    int lock = net.place("lock", 1);
    for (int i = 0; i < size; i++) {
      client(net, Integer.toString(i), "critical_" + i, lock, 1);
    }
  }

  /** A process that asks for some tokens of a resource, holds them, and gives them back. */
  private static void client(NetBuilder net, String name, String holding, int resource, int count) {
    int idle = net.place("idle_" + name, 1);
    int waiting = net.place("waiting_" + name, 0);
    int inside = net.place(holding, 0);
    net.transition("request_" + name, all(idle), all(waiting));
    int enter = net.transition("enter_" + name, all(waiting), all(inside));
    int leave = net.transition("leave_" + name, all(inside), all(idle));
    net.arc(ArcKind.INPUT, resource, enter, count).arc(ArcKind.OUTPUT, resource, leave, count);
  }

  private static void tokenRing(NetBuilder net, int size) {
    int[] tokens = new int[size];
    Arrays.setAll(tokens, i -> net.place("token_" + i, i == 0 ? 1 : 0));
    for (int i = 0; i < size; i++) {
      int next = tokens[(i + 1) % size];
      int idle = net.place("idle_" + i, 1);
      int waiting = net.place("waiting_" + i, 0);
      int critical = net.place("critical_" + i, 0);
      net.transition("request_" + i, all(idle), all(waiting));
      net.transition("enter_" + i, all(waiting, tokens[i]), all(critical));
      net.transition("leave_" + i, all(critical), all(idle, next));
      net.transition("pass_" + i, all(idle, tokens[i]), all(idle, next));
    }
  }

  private static void database(NetBuilder net, int size) {
    int free = net.place("free", 1);
    int[] idle = row(net, "idle_", size, 1);
    for (int i = 0; i < size; i++) {
      int waiting = net.place("waiting_" + i, 0);
      int update = net.transition("update_" + i, all(idle[i], free), all(waiting));
      int commit = net.transition("commit_" + i, all(waiting), all(idle[i], free));
      for (int j = 0; j < size; j++) {
        if (j != i) {
          String pair = i + "_" + j;
          int sent = net.place("sent_" + pair, 0);
          int applying = net.place("applying_" + pair, 0);
          int acknowledged = net.place("acknowledged_" + pair, 0);
          net.transition("receive_" + pair, all(sent, idle[j]), all(applying));
          net.transition("acknowledge_" + pair, all(applying), all(acknowledged, idle[j]));
          net.arc(ArcKind.OUTPUT, sent, update, 1).arc(ArcKind.INPUT, acknowledged, commit, 1);
        }
      }
    }
  }

  private static void kanban(NetBuilder net, int size) {
    int[] cards = new int[4];
    int[] working = new int[4];
    int[] done = new int[4];
    for (int i = 0; i < cards.length; i++) {
      cards[i] = net.place("cards_" + i, size);
      working[i] = net.place("working_" + i, 0);
      int faulty = net.place("faulty_" + i, 0);
      done[i] = net.place("done_" + i, 0);
      net.transition("reject_" + i, all(working[i]), all(faulty));
      net.transition("rework_" + i, all(faulty), all(working[i]));
      net.transition("accept_" + i, all(working[i]), all(done[i]));
    }
    net.transition("enter", all(cards[0]), all(working[0]));
    net.transition("fork", all(done[0], cards[1], cards[2]), all(cards[0], working[1], working[2]));
    net.transition("join", all(done[1], done[2], cards[3]), all(cards[1], cards[2], working[3]));
    net.transition("leave", all(done[3]), all(cards[3]));
  }

  private static int[] row(NetBuilder net, String prefix, int size, long tokens) {
    int[] places = new int[size];
    Arrays.setAll(places, i -> net.place(prefix + i, tokens));
    return places;
  }

  private static int[] all(int... places) {
    return places;
  }
}
