package org.semiflow.net;

import java.util.Locale;

/** What a net may have beyond input and output arcs. Each technique says which it is sound for. */
public enum Feature {
  READ_ARCS,
  INHIBITOR_ARCS,
  RESET_ARCS,
  CAPACITIES,
  PRIORITIES;

  /** The words for messages, such as "inhibitor arcs". */
  public String words() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
