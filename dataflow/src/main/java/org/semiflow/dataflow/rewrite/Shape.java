package org.semiflow.dataflow.rewrite;

/** The mean size of a message, with as much of its structure as rewrites need. */
public sealed interface Shape {
  double bytes();

  /** A value whose parts do not matter. */
  record Element(double bytes) implements Shape {}

  /** A list with a mean length. */
  record Many(double length, Shape item) implements Shape {
    @Override
    public double bytes() {
      return length * item.bytes();
    }
  }

  /** What a join emits. */
  record Pair(Shape first, Shape second) implements Shape {
    @Override
    public double bytes() {
      return first.bytes() + second.bytes();
    }
  }

  /** This as a list, of one element if nothing better is known. */
  default Many asList() {
    return this instanceof Many many ? many : new Many(1, this);
  }

  /** The mean shape, if a share of the messages have another. */
  default Shape mixed(Shape other, double share) {
    if (equals(other)) {
      return this;
    } else if (this instanceof Many mine && other instanceof Many theirs) {
      double length = mine.length * (1 - share) + theirs.length * share;
      return new Many(
          length, mine.item.mixed(theirs.item, length == 0 ? 0 : theirs.length * share / length));
    }
    return new Element(bytes() * (1 - share) + other.bytes() * share);
  }
}
