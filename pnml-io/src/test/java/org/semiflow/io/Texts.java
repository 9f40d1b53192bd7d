package org.semiflow.io;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.semiflow.net.ArcKind;
import org.semiflow.net.InputException;
import org.semiflow.net.Model;
import org.semiflow.net.Net;
import org.semiflow.testkit.NaiveGraph;

/** Models to and from strings. */
final class Texts {
  private Texts() {}

  static Model read(byte[] bytes) {
    return NetFiles.read(new ByteArrayInputStream(bytes), "in", null);
  }

  static Model read(String text) {
    return read(text.getBytes(StandardCharsets.UTF_8));
  }

  /** A PNML document whose objects start on line 2. */
  static String pnml(String objects) {
    return "<pnml><net id='n'>\n" + objects + "</net></pnml>";
  }

  static String write(NetFormat format, Model model) {
    StringWriter out = new StringWriter();
    try {
      format.write(model, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toString();
  }

  static void assertRefused(String text, String start, String cause) {
    String message = assertThrows(InputException.class, () -> read(text)).getMessage();
    assertTrue(message.startsWith(start) && message.contains(cause), message);
  }

  /** The places, then each transition with its arcs, as in {@code p=1; t: input 2*p}. */
  static String describe(Net net) {
    StringJoiner text = new StringJoiner("; ");
    for (int p = 0; p < net.placeCount(); p++) {
      String capacity = net.capacity(p) == Net.UNLIMITED ? "" : "/" + net.capacity(p);
      text.add(net.places().id(p) + "=" + net.initialTokens(p) + capacity);
    }
    for (int t = 0; t < net.transitionCount(); t++) {
      StringBuilder line = new StringBuilder(net.transitions().id(t) + ":");
      for (ArcKind kind : ArcKind.values()) {
        if (!net.arcs(kind, t).isZero()) {
          line.append(' ').append(kind.name().toLowerCase(Locale.ROOT)).append(' ');
          line.append(net.arcs(kind, t).format(net.places()::id));
        }
      }
      text.add(line);
    }
    return text.toString();
  }

  /** The states and edges of the reachability graph, whatever the nodes are called. */
  static List<String> behaviour(Net net) {
    NaiveGraph graph = NaiveGraph.of(net);
    return IntStream.range(0, graph.size())
        .mapToObj(state -> Arrays.toString(graph.marking(state)) + graph.edges(state))
        .toList();
  }
}
