package org.semiflow.dataflow.rewrite;

import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A pure, total function of a value {@code x} and a state {@code c}. Pairs and lists are {@link
 * List}s. Two terms are equal if they were made in the same way from the same functions.
 */
public final class Term {
  /** The state of a function that has none. */
  static final Object NONE = List.of();

  private final Object recipe;
  private final int hash;
  private final BinaryOperator<Object> body;

  /** Terms with equal recipes must compute the same. */
  Term(Object recipe, BinaryOperator<Object> body) {
    this.recipe = recipe;
    this.body = body;
    hash = recipe.hashCode();
  }

  /** A term that some rule makes from others. */
  static Term derived(String rule, List<?> parts, BinaryOperator<Object> body) {
    return new Term(List.of(rule, parts), body);
  }

  Object of(Object x, Object c) {
    return body.apply(x, c);
  }

  Object of(Object x) {
    return of(x, NONE);
  }

  boolean holds(Object x, Object c) {
    return (Boolean) of(x, c);
  }

  static List<?> list(Object value) {
    return (List<?>) value;
  }

  static Object part(Object pair, int index) {
    return list(pair).get(index);
  }

  /** This term, applied to what another makes of the value. */
  Term after(Term first) {
    return derived("after", List.of(this, first), (x, c) -> of(first.of(x), c));
  }

  Term and(Term other) {
    return derived("and", List.of(this, other), (x, c) -> holds(x, c) && other.holds(x, c));
  }

  /** Maps within a list. */
  Term each() {
    return derived("each", List.of(this), (x, c) -> list(x).stream().map(this::of).toList());
  }

  /** Filters within a list. */
  Term keep() {
    return derived(
        "keep",
        List.of(this),
        (x, c) -> list(x).stream().filter(item -> holds(item, NONE)).toList());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Term that && hash == that.hash && recipe.equals(that.recipe);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
