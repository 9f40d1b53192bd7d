package org.semiflow.dataflow.rewrite;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.semiflow.dataflow.TimedBuilder;
import org.semiflow.performance.TimedNet;

/**
 * A program as a timed net with bounded buffers. Each operator is one server, which waits while the
 * buffer after it is full. It emits at random, at the mean rate of the cost model.
 */
public final class PlanNet {
  private record Buffer(int items, int room) {}

  private final TimedBuilder net;
  private final int slots;
  private final Map<String, Integer> names = new HashMap<>();

  private PlanNet(String name, int slots) {
    net = new TimedBuilder(name);
    this.slots = slots;
  }

  /** Transition 0 fires for each message that the sink has handled. */
  public static TimedNet of(String name, Program program, int slots) {
    PlanNet builder = new PlanNet(name, slots);
    builder.add(program, null);
    return builder.net.build();
  }

  private static int[] all(int... places) {
    return places;
  }

  private void add(Program operator, @Nullable Buffer out) {
    int copy = names.merge(operator.name(), 1, Integer::sum);
    String name = operator.name() + (copy == 1 ? "" : "#" + copy);
    boolean joins = operator.operator() instanceof Operator.Join;
    double served = joins ? operator.load().rate() : operator.arrivalRate();
    int idle = net.place(name + ".idle", 1);
    int working = net.place(name + ".working", 0);
    int done = out == null ? idle : net.place(name + ".done", 0);
    double time =
        operator.load().utilisation() == 0
            ? 0
            : operator.load().utilisation() / operator.arrivalRate();
    net.step(name + ".serve", joins ? 2 * time : time, all(working), all(done));
    if (out != null) {
      emit(name, served == 0 ? 1 : operator.load().rate() / served, new Buffer(done, idle), out);
    }
    List<Buffer> inputs = new ArrayList<>();
    for (int i = 1; i <= Math.max(1, operator.inputs().size()); i++) {
      inputs.add(new Buffer(net.place(name + ".in" + i, 0), net.place(name + ".room" + i, slots)));
      if (!joins) {
        net.step(
            name + ".take" + i,
            0,
            all(idle, inputs.get(i - 1).items),
            all(working, inputs.get(i - 1).room));
      }
    }
    if (joins) {
      net.step(
          name + ".take",
          0,
          all(idle, inputs.get(0).items, inputs.get(1).items),
          all(working, inputs.get(0).room, inputs.get(1).room));
    } else if (operator.inputs().isEmpty()) {
      int clock = net.place(name + ".clock", 1);
      net.step(
          name + ".arrive",
          1 / operator.load().rate(),
          all(clock, inputs.get(0).room),
          all(clock, inputs.get(0).items));
    }
    for (int i = 0; i < operator.inputs().size(); i++) {
      add(operator.inputs().get(i), inputs.get(i));
    }
  }

  /** A free choice gives the mean number of outputs for an input. */
  private void emit(String name, double outputs, Buffer server, Buffer out) {
    if (outputs == 1) {
      net.step(name + ".emit", 0, all(server.items, out.room), all(server.room, out.items));
      return;
    }
    int ready = net.place(name + ".ready", 0);
    net.choice(name + ".keep", outputs, all(server.items), all(ready));
    net.choice(
        name + ".finish", outputs < 1 ? 1 - outputs : 1, all(server.items), all(server.room));
    net.step(
        name + ".emit",
        0,
        all(ready, out.room),
        all(outputs < 1 ? server.room : server.items, out.items));
  }
}
