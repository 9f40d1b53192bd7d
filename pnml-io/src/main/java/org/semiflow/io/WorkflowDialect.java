package org.semiflow.io;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.semiflow.io.Draft.Node;
import org.semiflow.net.Timing;

/** The process-mining tools: final and stochastic labels of ProM and pm4py, and WoPeD's times. */
final class WorkflowDialect implements Dialect {
  private final PnmlNet net;
  private final Map<Node, Integer> immediate = new LinkedHashMap<>();
  private boolean anyTimed;

  WorkflowDialect(PnmlNet net) {
    this.net = net;
  }

  @Override
  public boolean netLabel(Element label) {
    if (!label.name.equals("finalmarkings")) {
      return false;
    }
    for (Element marking : label.children("marking")) {
      Map<Node, Long> tokens = marking(net, marking);
      if (tokens.isEmpty()) {
        net.draft.ignored.add("a final marking without tokens, which ProM writes for none");
      } else {
        net.draft.finalMarkings.add(tokens);
      }
    }
    return true;
  }

  /** The marked places of a {@code <marking>}. */
  static Map<Node, Long> marking(PnmlNet net, Element marking) {
    Map<Node, Long> tokens = new LinkedHashMap<>();
    for (Element place : marking.children("place")) {
      long count = Numbers.natural(place.value(), "the final marking", place.line);
      String key = place.require("idref");
      if (count > 0 && tokens.put(net.node(key, place.line), count) != null) {
        throw place.fault("the final marking lists '" + key + "' twice");
      }
    }
    return tokens;
  }

  @Override
  public boolean nodeLabel(Node node, Element owner, Element label) {
    if (!node.isPlace && Dialect.isTool(label, "StochasticPetriNet")) {
      stochastic(node, label);
      return true;
    }
    Element time = Dialect.isTool(label, "WoPeD") ? label.child("time") : null;
    if (time != null && !node.isPlace && Numbers.realOrNaN(time.text()) > 0) {
      node.timing = new Timing.Delay(Numbers.realOrNaN(time.text()));
    }
    return false;
  }

  private void stochastic(Node node, Element label) {
    Map<String, String> properties = new HashMap<>();
    for (Element property : label.children("property")) {
      properties.put(property.require("key"), property.text());
    }
    String type = properties.getOrDefault("distributionType", "IMMEDIATE");
    String parameters = properties.getOrDefault("distributionParameters", "");
    String weight = properties.getOrDefault("weight", "1");
    if (type.equals("IMMEDIATE")) {
      node.timing = new Timing.Immediate(weight);
      String priority = properties.getOrDefault("priority", "0");
      immediate.put(node, Numbers.small(priority, "the priority", label.line));
    } else {
      anyTimed = true;
      node.timing =
          type.equals("DETERMINISTIC")
              ? new Timing.Delay(Numbers.real(parameters, "the delay", label.line))
              : new Timing.Distribution(type.toLowerCase(Locale.ROOT), parameters, weight);
    }
  }

  @Override
  public void finish() {
    for (Map.Entry<Node, Integer> entry : immediate.entrySet()) {
      Node node = entry.getKey();
      node.priority = entry.getValue();
      if (anyTimed) {
        net.draft.preemptTimed(node, node.priority);
      }
    }
  }
}
