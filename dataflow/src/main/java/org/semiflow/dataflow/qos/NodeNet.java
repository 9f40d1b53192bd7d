package org.semiflow.dataflow.qos;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.semiflow.logic.Formulas;
import org.semiflow.net.ArcKind;
import org.semiflow.net.InputException;
import org.semiflow.net.Net;
import org.semiflow.net.NetBuilder;
import org.semiflow.net.SparseVector;
import org.semiflow.verifier.Property;

/**
 * A node as a net without time, which has a transition for each {@link Step}. Tokens reach the
 * buckets, and resources come and go, at any moment, so the net has the runs of every controller
 * that keeps to the contracts.
 */
public final class NodeNet {
  private static final int[] NONE = {};

  private final Node node;
  private final NetBuilder builder;
  private final Net net;
  private final Map<String, Long> bounds = new LinkedHashMap<>();
  private final int idle;

  /** The items in a place, and the room that is left, or -1 if there is no limit. */
  private record Buffer(int items, int room, int size) {}

  /** Throws {@link InputException} if a bucket's depth is not whole. */
  public NodeNet(Node node) {
    this.node = node;
    builder = Net.builder(node.stage().name());
    idle = builder.place("idle", node.stage().resources());
    int added = builder.place("added", 0);
    int spare =
        builder.place(
            "spare", node.gates.stream().mapToLong(gate -> gate.contract().extra()).sum());
    builder.transition("grow", of(spare), of(added, idle));
    builder.transition("shrink", of(added, idle), of(spare));
    int queueRoom =
        node.stage().queue() == Integer.MAX_VALUE
            ? -1
            : builder.place("queueRoom", node.stage().queue());
    int results = builder.place("results", 0);
    int resultRoom =
        node.stage().operation().kind() == Operation.Kind.OPAQUE
            ? builder.place("resultRoom", 1)
            : -1;
    node.gates.forEach(gate -> stream(gate, queueRoom, new Buffer(results, resultRoom, 1)));
    builder.transition(name(Step.ABSORB), of(results), of(resultRoom));
    node.stage()
        .link()
        .ifPresentOrElse(
            link -> transfer(link, new Buffer(results, resultRoom, 1)),
            () -> builder.transition(name(Step.PASS), of(results), of(resultRoom)));
    net = builder.build();
  }

  private static int[] of(int... places) {
    return IntStream.of(places).filter(place -> place >= 0).toArray();
  }

  private static String name(Step step) {
    return step.name().toLowerCase(Locale.ROOT);
  }

  private Buffer buffer(String name, int size) {
    bounds.put(name, (long) size);
    return new Buffer(builder.place(name, 0), builder.place(name + ".room", size), size);
  }

  private void stream(Gate gate, int queueRoom, Buffer results) {
    String of = "_" + gate.contract().name();
    Bucket bucket = gate.contract().bucket();
    InputException.require(
        bucket.depth() == Math.rint(bucket.depth()),
        "a net needs a whole depth for the bucket of " + gate.contract().name());
    boolean open = !node.stage().buckets();
    Buffer buffer =
        open
            ? new Buffer(builder.place("buffer" + of, 0), -1, 0)
            : buffer("buffer" + of, bucket.buffer());
    int tokens =
        open ? -1 : builder.place("tokens" + of, bucket.startsFull() ? (long) bucket.depth() : 0);
    int spent =
        open ? -1 : builder.place("spent" + of, bucket.startsFull() ? 0 : (long) bucket.depth());
    int queue = builder.place("queue" + of, 0);
    int serving = builder.place("serving" + of, 0);
    builder.transition(name(Step.ARRIVE) + of, of(buffer.room), of(buffer.items));
    if (!open) {
      builder.arc(
          ArcKind.READ,
          buffer.items,
          builder.transition(name(Step.OVERFLOW) + of, NONE, NONE),
          buffer.size);
      builder.transition("refill" + of, of(spent), of(tokens));
    }
    builder.transition(
        name(Step.ADMIT) + of, of(buffer.items, tokens, queueRoom), of(buffer.room, spent, queue));
    builder.transition(name(Step.START) + of, of(queue, idle), of(serving, queueRoom));
    builder.transition(name(Step.FINISH) + of, of(serving, results.room), of(idle, results.items));
    if (results.room < 0) {
      builder.transition(name(Step.SKIP) + of, of(queue), of(results.items, queueRoom));
    }
  }

  private void transfer(Stage.Link link, Buffer results) {
    Buffer memory = buffer("memory", link.memory());
    Buffer disk = buffer("disk", link.disk());
    Buffer sender = buffer("sending", 1);
    builder.transition(
        name(Step.STORE), of(results.items, memory.room), of(results.room, memory.items));
    int spill =
        builder.transition(
            name(Step.SPILL), of(results.items, disk.room), of(results.room, disk.items));
    int lose = builder.transition(name(Step.LOSE), of(results.items), of(results.room));
    builder
        .arc(ArcKind.READ, memory.items, spill, memory.size)
        .arc(ArcKind.READ, memory.items, lose, memory.size);
    builder.arc(ArcKind.READ, disk.items, lose, Double.isInfinite(link.diskRate()) ? disk.size : 0);
    builder.transition(
        name(Step.SEND_FROM_DISK), of(disk.items, sender.room), of(disk.room, sender.items));
    int send =
        builder.transition(
            name(Step.SEND_FROM_MEMORY),
            of(memory.items, sender.room),
            of(memory.room, sender.items));
    builder.arc(ArcKind.READ, disk.room, send, disk.size);
    builder.transition(name(Step.SENT), of(sender.items), of(sender.room));
    if (link.mostUnits() > 0) {
      builder.transition(name(Step.THIN_DISK), of(disk.items), of(disk.room));
      builder.transition(name(Step.THIN_MEMORY), of(memory.items), of(memory.room));
    }
  }

  public Net net() {
    return net;
  }

  /** That the node cannot deadlock, and that each buffer keeps to its size. */
  public List<Property> properties() {
    List<Property> properties = new ArrayList<>(List.of(Property.of(Property.Kind.DEADLOCK_FREE)));
    bounds.forEach(
        (place, most) ->
            properties.add(
                Property.of(
                    Property.Kind.CTL,
                    "AG "
                        + Formulas.format(SparseVector.ones(net.places().indexOf(place)), net)
                        + " <= "
                        + most)));
    return properties;
  }

  /**
   * An observer that fires the node's steps in the net, with the refills and changes of resources
   * that came between. It throws {@link IllegalStateException} at a step that is not enabled.
   */
  public Observer replayer(IntConsumer fired) {
    long[] marking = net.initialMarking();
    Consumer<String> fire =
        name -> {
          int transition = net.transitions().indexOf(name);
          if (transition < 0 || !net.isEnabled(marking, transition)) {
            throw new IllegalStateException(name + " is not enabled");
          }
          net.fire(marking, transition);
          fired.accept(transition);
        };
    ToLongFunction<String> tokens = place -> marking[net.places().indexOf(place)];
    return new Observer() {
      @Override
      public void step(Gate gate, Step step) {
        if (!gate.node().equals(node)) {
          return;
        }
        String of = "_" + gate.contract().name();
        while (step == Step.ADMIT
            && node.stage().buckets()
            && (double) tokens.applyAsLong("tokens" + of) + 1 <= gate.level() + 1e-6) {
          fire.accept("refill" + of);
        }
        for (long surplus =
                tokens.applyAsLong("added") + node.stage().resources() - node.resources();
            step == Step.START && surplus != 0;
            surplus -= Long.signum(surplus)) {
          fire.accept(surplus < 0 ? "grow" : "shrink");
        }
        fire.accept(name(step) + (step.compareTo(Step.SKIP) <= 0 ? of : ""));
      }
    };
  }
}
