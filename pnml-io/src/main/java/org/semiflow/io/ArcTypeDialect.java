package org.semiflow.io;

import java.util.Locale;
import org.semiflow.io.Draft.Arc;
import org.semiflow.net.ArcKind;

/** The many spellings of special arcs: PIPE, TINA, GreatSPN, Storm, ProM, Yasper and TAPAAL. */
final class ArcTypeDialect implements Dialect {
  @Override
  public boolean arcLabel(Arc arc, Element label) {
    if (!label.name.equals("type") && !label.name.equalsIgnoreCase("arctype")) {
      return false;
    }
    setKind(arc, label.value(), label);
    return true;
  }

  static void setKind(Arc arc, String word, Element where) {
    ArcKind kind =
        switch (word.strip().toLowerCase(Locale.ROOT)) {
          case "", "normal", "regular" -> null;
          case "inhibitor", "inhibition" -> ArcKind.INHIBITOR;
          case "test", "read" -> ArcKind.READ;
          case "reset" -> ArcKind.RESET;
          default -> throw where.fault("arcs of the type '" + word + "' are not supported");
        };
    if (kind != null) {
      if (arc.kind != null && arc.kind != kind) {
        throw where.fault("the arc is given two different types");
      }
      arc.kind = kind;
    }
  }
}
