package org.semiflow.dataflow.delay;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.semiflow.net.ArcKind;
import org.semiflow.net.Net;
import org.semiflow.net.NetBuilder;

/**
 * A network as a net without time or costs. Each queue has a number of slots, and a full one holds
 * up the item before it, though not its resource.
 */
final class QueueNet {
  /** The items in a place, and the room that is left. */
  private record Buffer(int items, int room) {}

  private final Network network;
  private final NetBuilder net;
  private final int slots;
  private final int[] servers;
  private final List<Buffer> queues = new ArrayList<>();

  QueueNet(Network network, String name, int slots) {
    this.network = network;
    this.slots = slots;
    net = Net.builder(name);
    servers =
        network.servers.stream().mapToInt(server -> net.place(server.name + ".free", 1)).toArray();
  }

  private Buffer buffer(String name, int room) {
    return new Buffer(net.place(name, 0), net.place(name + "Room", room));
  }

  private void move(String name, Buffer from, Buffer to) {
    net.transition(name, new int[] {from.items, to.room}, new int[] {from.room, to.items});
  }

  /** Holds a server while an item passes from one buffer to another. */
  private void serve(String name, int server, Buffer from, Buffer to) {
    int busy = net.place(name + ".busy", 0);
    net.transition(
        name + ".start", new int[] {from.items, to.room, server}, new int[] {from.room, busy});
    net.transition(name + ".finish", new int[] {busy}, new int[] {to.items, server});
  }

  Net build() {
    for (Network.Instance instance : network.instances) {
      queues.add(
          buffer(
              instance.name() + (instance.stage.isSource() ? ".created" : ".queue"),
              instance.stage.isSource() ? 1 : slots));
    }
    for (Network.Instance instance : network.instances) {
      String name = instance.name();
      Buffer done = queues.get(instance.index);
      if (instance.stage.isSource()) {
        net.transition(name + ".create", new int[] {done.room}, new int[] {done.items});
      } else {
        done = buffer(name + ".waiting", slots);
        serve(
            name,
            servers[Objects.requireNonNull(instance.server).index],
            queues.get(instance.index),
            done);
      }
      if (instance.streams.isEmpty() || instance.stage.outputs().lower(1) < 1) {
        net.transition(name + ".consume", new int[] {done.items}, new int[] {done.room});
      }
      if (!instance.streams.isEmpty()) {
        emit(instance, done);
      }
    }
    return net.build();
  }

  private void emit(Network.Instance from, Buffer done) {
    List<Buffer> copies =
        from.streams.stream()
            .map(
                split ->
                    buffer(from.name() + ".for." + split.routes().get(0).target().stage.name(), 1))
            .toList();
    for (boolean last : from.stage.outputs().upper(1) > 1 ? List.of(true, false) : List.of(true)) {
      int emit =
          net.transition(
              from.name() + (last ? ".emit" : ".emitMore"),
              new int[] {done.items},
              new int[] {last ? done.room : done.items});
      copies.forEach(
          copy ->
              net.arc(ArcKind.INPUT, copy.room, emit, 1).arc(ArcKind.OUTPUT, copy.items, emit, 1));
    }
    for (int i = 0; i < copies.size(); i++) {
      for (Network.Route route : from.streams.get(i).routes()) {
        String name = from.name() + ".to." + route.target().name();
        if (route.link() == null) {
          move(name, copies.get(i), queues.get(route.target().index));
        } else {
          serve(name, servers[route.link().index], copies.get(i), queues.get(route.target().index));
        }
      }
    }
  }
}
