package org.semiflow.structural.symmetry;

import java.util.Arrays;

/** A permutation of a net's nodes that stores only what it moves. Places come first. */
public final class Permutation {
  static final Permutation IDENTITY = new Permutation(new int[0], new int[0]);

  private final int[] points;
  private final int[] images;

  /** Takes the moved points, ascending, and their images. */
  Permutation(int[] points, int[] images) {
    this.points = points;
    this.images = images;
  }

  public int image(int point) {
    int entry = Arrays.binarySearch(points, point);
    return entry < 0 ? point : images[entry];
  }

  Permutation inverse() {
    int[] sources = new int[points.length];
    for (int i = 0; i < points.length; i++) {
      sources[Arrays.binarySearch(points, images[i])] = points[i];
    }
    return new Permutation(points, sources);
  }

  /** The moved points below a limit, ascending. */
  int[] moved(int limit) {
    int entry = Arrays.binarySearch(points, limit);
    return Arrays.copyOf(points, entry < 0 ? ~entry : entry);
  }
}
