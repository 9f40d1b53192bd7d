package org.semiflow.structural.symmetry;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.semiflow.net.Effort;

/**
 * Finds a stabiliser chain of a graph's automorphism group by individualisation and refinement
 * (McKay 1981). It fixes one vertex after another until the partition is discrete, and then, from
 * the last level up, tries to map each fixed vertex to the others of its cell. A mapping is guessed
 * as soon as the rest may be the identity (Darga, Sakallah and Markov 2008), which keeps generators
 * sparse, and is checked edge by edge. Exponential at worst, and nearly linear for each generator
 * in practice.
 */
final class ChainSearch {
  private static final int EAGER_GUESSES = 8;

  private final NetGraph graph;
  private final Partition partition;
  private final int nodes;
  private final Effort effort;
  private final DisjointSets orbits;

  // The first path: at each depth the cell, its chosen vertex, the cuts before, and the trace.
  private final int[] cells;
  private final int[] bases;
  private final int[] marks;
  private final long[] traces;
  private final int[] leaf;
  private int length;

  // Another path: at each depth the vertex tried first, and those to try once it has failed.
  private final int[] first;
  private final int[][] alternatives;
  private final int[] tried;

  // A guess, which is the identity between uses.
  private final int[] images;
  private final int[] sources;
  private final int[] moved;

  /** A search whose generators are cut down to the first so many vertices. */
  ChainSearch(NetGraph graph, int nodes, Effort effort) {
    this.graph = graph;
    this.nodes = nodes;
    this.effort = effort;
    partition = new Partition(graph, effort);
    int size = graph.colours.length;
    orbits = new DisjointSets(nodes);
    cells = new int[size];
    bases = new int[size];
    marks = new int[size + 1];
    traces = new long[size];
    leaf = new int[size];
    alternatives = new int[size][];
    first = new int[size];
    tried = new int[size + 1];
    images = new int[size];
    Arrays.setAll(images, vertex -> vertex);
    sources = images.clone();
    moved = new int[size];
  }

  /** The levels whose base can move. Those with a place as their base come first. */
  List<Level> chain() {
    marks[0] = partition.cutCount();
    for (int cell = 0; cell < leaf.length; cell++) {
      while (partition.size(cell) > 1) {
        cells[length] = cell;
        bases[length] = partition.vertexAt(cell + partition.size(cell) - 1);
        traces[length] = partition.individualise(bases[length]);
        marks[++length] = partition.cutCount();
      }
      leaf[cell] = partition.vertexAt(cell);
    }
    List<Level> chain = new ArrayList<>();
    for (int depth = length - 1; depth >= 0; depth--) {
      partition.undo(marks[depth]);
      List<Permutation> generators = bases[depth] < nodes ? generators(depth) : List.of();
      if (!generators.isEmpty()) {
        chain.add(new Level(bases[depth], orbits.size(bases[depth]), generators));
      }
    }
    Collections.reverse(chain);
    return chain;
  }

  private List<Permutation> generators(int depth) {
    List<Permutation> found = new ArrayList<>();
    Set<Integer> failed = new HashSet<>();
    if (depth + 1 < length && partition.cellOf(bases[depth + 1]) == cells[depth]) {
      extend(depth, bases[depth + 1], found, failed);
    }
    if (orbits.size(bases[depth]) < partition.size(cells[depth])) {
      for (int vertex : partition.members(cells[depth])) {
        extend(depth, vertex, found, failed);
      }
    }
    return found;
  }

  /** Adds a generator that takes the base to a vertex, if one is needed and exists. */
  private void extend(int depth, int vertex, List<Permutation> found, Set<Integer> failed) {
    int orbit = orbits.find(vertex);
    effort.spend(1);
    if (orbit == orbits.find(bases[depth]) || failed.contains(orbit)) {
      return;
    }
    Permutation generator = search(depth, vertex);
    partition.undo(marks[depth]);
    if (generator == null) {
      failed.add(orbit);
    } else {
      found.add(generator);
      for (int point : generator.moved(nodes)) {
        orbits.union(point, generator.image(point));
      }
    }
  }

  private @Nullable Permutation search(int top, int vertex) {
    int depth = top;
    int next = vertex;
    while (true) {
      if (partition.individualise(next) == traces[depth]
          && partition.cutCount() == marks[depth + 1]) {
        int steps = ++depth - top;
        boolean due = depth == length || steps <= EAGER_GUESSES || Integer.bitCount(steps) == 1;
        Permutation guess = due ? guess(top) : null;
        if (guess != null) {
          return guess;
        } else if (depth < length && isTarget(depth)) {
          tried[depth] = -1;
          next = likeliest(depth);
          continue;
        }
        depth--;
      }
      while (depth > top && !hasAlternative(depth)) {
        depth--;
      }
      if (depth == top) {
        return null;
      }
      next = alternatives[depth][tried[depth]++];
    }
  }

  /** Only a collision of traces can leave this path without the first path's cell. */
  private boolean isTarget(int depth) {
    int cell = cells[depth];
    return partition.cellOf(partition.vertexAt(cell)) == cell && partition.size(cell) > 1;
  }

  /** The base itself, or the vertex that it has changed places with. */
  private int likeliest(int depth) {
    int vertex = bases[depth];
    for (int step = 0; step < depth && isFixed(vertex); step++) {
      vertex = leaf[partition.cellOf(vertex)];
    }
    int cell = cells[depth];
    first[depth] = partition.cellOf(vertex) == cell ? vertex : partition.vertexAt(cell);
    return first[depth];
  }

  private boolean hasAlternative(int depth) {
    partition.undo(marks[depth]);
    if (tried[depth] < 0) {
      alternatives[depth] = partition.members(cells[depth]);
      tried[depth] = 0;
    }
    int[] members = alternatives[depth];
    if (tried[depth] < members.length && members[tried[depth]] == first[depth]) {
      tried[depth]++;
    }
    return tried[depth] < members.length;
  }

  private boolean isFixed(int vertex) {
    return partition.size(partition.cellOf(vertex)) == 1;
  }

  /** Maps the fixed vertices of the first path to this one's, and closes chains into cycles. */
  private @Nullable Permutation guess(int top) {
    int count = 0;
    for (int i = marks[top]; i < partition.cutCount(); i++) {
      for (int at = partition.cut(i) - 1; at <= partition.cut(i); at++) {
        int image = partition.vertexAt(at);
        if (isFixed(image) && images[leaf[at]] != image) {
          images[leaf[at]] = image;
          sources[image] = leaf[at];
          moved[count++] = leaf[at];
        }
      }
    }
    effort.spend(2L * (partition.cutCount() - marks[top]));
    for (int i = count - 1; i >= 0; i--) {
      if (sources[moved[i]] == moved[i]) {
        int last = moved[i];
        while (images[last] != last) {
          last = images[last];
        }
        images[last] = moved[i];
        sources[moved[i]] = last;
        moved[count++] = last;
      }
    }
    boolean valid = true;
    for (int i = 0; i < count && valid; i++) {
      valid = graph.respects(images, moved[i]);
    }
    Permutation result = valid ? restrict(count) : null;
    for (int i = 0; i < count; i++) {
      images[moved[i]] = moved[i];
      sources[moved[i]] = moved[i];
    }
    return result;
  }

  private Permutation restrict(int count) {
    Arrays.sort(moved, 0, count);
    int kept = count;
    while (moved[kept - 1] >= nodes) {
      kept--;
    }
    int[] targets = new int[kept];
    Arrays.setAll(targets, i -> images[moved[i]]);
    return new Permutation(Arrays.copyOf(moved, kept), targets);
  }
}
