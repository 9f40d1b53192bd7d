package org.semiflow.io;

import org.semiflow.io.Draft.Arc;
import org.semiflow.io.Draft.Node;

/**
 * What one family of tools adds to PNML. Each method is offered a label that the standard does not
 * have, and says whether it took it. An instance serves one net.
 */
interface Dialect {
  default boolean netLabel(Element label) {
    return false;
  }

  /** {@code owner} is the whole node, for labels that only have a meaning together. */
  default boolean nodeLabel(Node node, Element owner, Element label) {
    return false;
  }

  default boolean arcLabel(Arc arc, Element label) {
    return false;
  }

  /** Called once the whole net has been read. */
  default void finish() {}

  /** Whether the label holds data of the given tool. */
  static boolean isTool(Element label, String tool) {
    return label.name.equals("toolspecific") && tool.equals(label.attribute("tool"));
  }
}
