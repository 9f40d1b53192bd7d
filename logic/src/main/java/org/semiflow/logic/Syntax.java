package org.semiflow.logic;

import java.util.List;
import org.semiflow.net.InputException;

/**
 * A formula or a sum as it was read, before its names are looked up in a net.
 *
 * @param word the name, digits, relation or variable that the kind calls for
 * @param position where a fault is reported: an offset in a text, or a line of an XML file
 */
record Syntax(Kind kind, Operator operator, String word, List<Syntax> operands, int position) {
  /** The deepest nesting that a reader accepts. */
  static final int MAX_DEPTH = 250;

  static final String TOO_DEEP = "the formula is nested more than " + MAX_DEPTH + " levels deep";

  /** The forms of the syntax. */
  enum Kind {
    APPLY,
    IFF,
    CONSTANT,
    DEADLOCK,
    ENABLED,
    COMPARE,
    /** Joins its first operand over the values of a variable; two more bound a range. */
    BIND,
    NAME,
    NUMBER,
    TOKENS,
    PLUS,
    MINUS,
    TIMES
  }

  /** Places a fault in its source. */
  interface Faults {
    InputException at(int position, String cause);
  }

  static Syntax of(Kind kind, String word, List<Syntax> operands, int position) {
    return new Syntax(kind, Operator.ATOM, word, operands, position);
  }

  static Syntax apply(Operator operator, List<Syntax> operands, int position) {
    return new Syntax(Kind.APPLY, operator, "", operands, position);
  }
}
