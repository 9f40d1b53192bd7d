package org.semiflow.logic;

import org.semiflow.net.Condition;
import org.semiflow.net.InputException;
import org.semiflow.net.Net;
import org.semiflow.net.SparseVector;
import org.semiflow.net.Spelling;

/**
 * The text syntax: reads formulas, conditions and sums against a net, and writes them back.
 *
 * <p>A fault is an {@link InputException} that gives the column and points at it.
 */
public final class Formulas {

  private Formulas() {}

  /** A formula of the logic; one of LTL comes without a leading {@code A}. */
  public static Formula parse(String text, Logic logic, Net net) {
    return new Resolver(net, faults(text)).formula(Parser.parse(text, faults(text)), logic);
  }

  public static Formula ctl(String text, Net net) {
    return parse(text, Logic.CTL, net);
  }

  public static Formula ltl(String text, Net net) {
    return parse(text, Logic.LTL, net);
  }

  /** A formula with no temporal operator. */
  public static Condition condition(String text, Net net) {
    return new Resolver(net, faults(text)).condition(Parser.parse(text, faults(text)));
  }

  /** A weighted sum of places. */
  public static SparseVector terms(String text, Net net) {
    return new Resolver(net, faults(text)).terms(Parser.parse(text, faults(text)));
  }

  public static String format(Condition condition, Net net) {
    return Formula.atom(condition).format(net);
  }

  public static String format(SparseVector terms, Net net) {
    return new Printer(net).print(terms);
  }

  private static Syntax.Faults faults(String text) {
    return (position, cause) -> new InputException(Spelling.pointAt(text, position, cause));
  }
}
