package org.semiflow.logic.ctl;

import java.util.List;
import org.semiflow.logic.Formula;
import org.semiflow.logic.Operator;

/**
 * What a path must do to prove an {@code E} formula, or to refute an {@code A} formula: meet {@code
 * keep} in every marking until one meets {@code stop}.
 *
 * @param stop empty if no marking ends the path
 * @param weak whether a whole run that never stops will do as well
 */
record PathClaim(List<Literal> keep, List<Literal> stop, boolean weak) {
  /** An operand, and the value that it must have. */
  record Literal(Formula formula, boolean holds) {}

  /** For a quantified formula other than a next. */
  static PathClaim of(Formula formula) {
    boolean holds = formula.is(Operator.EXISTS);
    Formula path = formula.operand();
    List<Literal> none = List.of();
    List<Literal> p = List.of(new Literal(path.left(), holds));
    List<Literal> q = List.of(new Literal(path.operand(), holds));
    List<Literal> both = List.of(q.get(0), p.get(0));
    return switch (path.operator()) {
      case FINALLY, GLOBALLY ->
          holds == path.is(Operator.FINALLY)
              ? new PathClaim(none, q, false)
              : new PathClaim(q, none, true);
      case UNTIL, RELEASE ->
          holds == path.is(Operator.UNTIL)
              ? new PathClaim(p, q, false)
              : new PathClaim(q, both, true);
      case WEAK_UNTIL -> holds ? new PathClaim(p, q, true) : new PathClaim(q, both, false);
      default -> throw new IllegalArgumentException("not CTL: " + formula);
    };
  }
}
