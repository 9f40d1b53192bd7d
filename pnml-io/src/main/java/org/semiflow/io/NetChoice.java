package org.semiflow.io;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Picks one of the nets in a file. */
final class NetChoice {
  private NetChoice() {}

  /** The position of the net with the wanted id or name, or of the only net if none is wanted. */
  static int among(List<Draft> nets, @Nullable String wanted) {
    if (nets.isEmpty()) {
      throw new Fault(0, "the file holds no net");
    } else if (wanted == null && nets.size() == 1) {
      return 0;
    }
    List<Integer> byId = new ArrayList<>();
    List<Integer> byName = new ArrayList<>();
    StringJoiner choices = new StringJoiner(", ");
    for (int i = 0; i < nets.size(); i++) {
      Draft net = nets.get(i);
      if (net.id.equals(wanted)) {
        byId.add(i);
      } else if (net.title().equals(wanted)) {
        byName.add(i);
      }
      choices.add("'" + net.id + "'" + (net.title().equals(net.id) ? "" : " (" + net.name + ")"));
    }
    List<Integer> found = byId.isEmpty() ? byName : byId;
    if (found.size() == 1) {
      return found.get(0);
    }
    String cause =
        wanted == null
            ? "the file holds " + nets.size() + " nets"
            : (found.isEmpty() ? "no net is" : "several nets are") + " called '" + wanted + "'";
    throw new Fault(0, cause + "; choose with --net among " + choices);
  }
}
