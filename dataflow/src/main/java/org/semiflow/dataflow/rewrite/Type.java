package org.semiflow.dataflow.rewrite;

import java.util.List;
import java.util.stream.Collectors;

/** The type of a value in the expression language: a word, or a list or tuple of other types. */
record Type(String word, List<Type> parts) {
  static final Type NUMBER = new Type("number", List.of());
  static final Type BOOLEAN = new Type("boolean", List.of());
  static final Type TEXT = new Type("text", List.of());

  static Type listOf(Type item) {
    return new Type("list", List.of(item));
  }

  static Type tuple(List<Type> parts) {
    return new Type("tuple", parts);
  }

  boolean isList() {
    return word.equals("list");
  }

  /** A guess at the size, for a model that gives none. */
  Shape shape() {
    return isList()
        ? new Shape.Many(1, parts.get(0).shape())
        : new Shape.Element(
            parts.isEmpty() ? 8 : parts.stream().mapToDouble(part -> part.shape().bytes()).sum());
  }

  @Override
  public String toString() {
    return parts.isEmpty()
        ? word
        : parts.stream()
            .map(Type::toString)
            .collect(Collectors.joining(", ", isList() ? "[" : "(", isList() ? "]" : ")"));
  }
}
