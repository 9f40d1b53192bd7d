package org.semiflow.dataflow;

import java.util.ArrayList;
import java.util.List;
import org.semiflow.net.Net;
import org.semiflow.net.NetBuilder;
import org.semiflow.performance.Delay;
import org.semiflow.performance.TimedNet;

/** Assembles a net whose transitions have delays and weights. */
public final class TimedBuilder {
  private final NetBuilder net;
  private final List<TimedNet.Service> services = new ArrayList<>();

  public TimedBuilder(String name) {
    net = Net.builder(name);
  }

  public int place(String id, long tokens) {
    return net.place(id, tokens);
  }

  /** An immediate transition, with its chance in a conflict. */
  public void choice(String id, double weight, int[] inputs, int[] outputs) {
    if (weight > 0) {
      net.transition(id, inputs, outputs);
      services.add(new TimedNet.Service(Delay.immediate(), TimedNet.INFINITE, weight, 0));
    }
  }

  /** A transition with a fixed delay. */
  public void step(String id, double delay, int[] inputs, int[] outputs) {
    net.transition(id, inputs, outputs);
    services.add(new TimedNet.Service(new Delay.Fixed(delay), TimedNet.INFINITE, 1, 0));
  }

  public TimedNet build() {
    return new TimedNet(net.build(), services);
  }
}
