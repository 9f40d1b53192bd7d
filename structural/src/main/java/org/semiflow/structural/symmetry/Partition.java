package org.semiflow.structural.symmetry;

import java.util.Arrays;
import org.semiflow.net.Effort;
import org.semiflow.net.SparseVector;

/**
 * An ordered partition of a graph's vertices, which can be refined until it is equitable, and taken
 * back. A cell is named by its first position. Refining never uses the largest fragment of a cell
 * (Hopcroft 1971), so it takes O(m log n) steps, and only what it touches.
 *
 * <p>Neighbours are counted by sums of hashes. A collision can only leave a cell unsplit, and does
 * so alike in isomorphic partitions.
 */
final class Partition {
  private final NetGraph graph;
  private final Effort effort;
  private final int[] order;
  private final int[] position;
  private final int[] cellOf;
  private final int[] end;

  /** The positions at which cells were cut, oldest first. */
  private final int[] cuts;

  private int cutCount;

  private final int[] queue;
  private final boolean[] queued;
  private int head;
  private int waiting;

  private final long[] sums;
  private final int[] touchedCount;
  private final int[] touchedCells;
  private final int[] splitter;
  private final long[] keys;
  private long trace;

  /** The coarsest equitable partition that respects the colours. */
  Partition(NetGraph graph, Effort effort) {
    this.graph = graph;
    this.effort = effort;
    int size = graph.colours.length;
    order = new int[size];
    position = new int[size];
    cellOf = new int[size];
    end = new int[size];
    cuts = new int[size];
    queue = new int[size];
    queued = new boolean[size];
    sums = new long[size];
    touchedCount = new int[size];
    touchedCells = new int[size];
    splitter = new int[size];
    keys = new long[size];
    Arrays.setAll(keys, vertex -> (long) graph.colours[vertex] << 32 | vertex);
    Arrays.sort(keys);
    int cell = 0;
    for (int at = 0; at < size; at++) {
      cell = keys[at] >> 32 == keys[cell] >> 32 ? cell : at;
      put((int) keys[at], at);
      cellOf[order[at]] = cell;
      end[cell] = at + 1;
      enqueue(cell);
    }
    refine();
  }

  int vertexAt(int at) {
    return order[at];
  }

  int cellOf(int vertex) {
    return cellOf[vertex];
  }

  int size(int cell) {
    return end[cell] - cell;
  }

  int[] members(int cell) {
    effort.spend(size(cell) / 4);
    return Arrays.copyOfRange(order, cell, end[cell]);
  }

  int cutCount() {
    return cutCount;
  }

  int cut(int index) {
    return cuts[index];
  }

  /** Gives a vertex a cell of its own and refines. Isomorphic cases return the same number. */
  long individualise(int vertex) {
    int cell = cellOf[vertex];
    int last = end[cell] - 1;
    swap(vertex, last);
    cutAt(cell, last);
    enqueue(last);
    trace = 0;
    refine();
    return trace;
  }

  /** Takes back all cuts but the first few. */
  void undo(int kept) {
    while (cutCount > kept) {
      int cell = cuts[--cutCount];
      int before = cellOf[order[cell - 1]];
      relabel(cell, end[cell], before);
    }
  }

  private void refine() {
    while (waiting > 0) {
      int cell = queue[head];
      head = (head + 1) % queue.length;
      waiting--;
      queued[cell] = false;
      int count = touchNeighbours(cell);
      Arrays.sort(touchedCells, 0, count);
      for (int i = 0; i < count; i++) {
        split(touchedCells[i]);
      }
    }
  }

  /** Moves the cell's neighbours to the backs of their cells, and counts those cells. */
  private int touchNeighbours(int from) {
    int size = size(from);
    System.arraycopy(order, from, splitter, 0, size);
    int count = 0;
    for (int i = 0; i < size; i++) {
      SparseVector edges = graph.edges[splitter[i]];
      for (int j = 0; j < edges.size(); j++) {
        int vertex = edges.index(j) >>> NetGraph.KIND_BITS;
        int cell = cellOf[vertex];
        if (size(cell) > 1) {
          if (position[vertex] < end[cell] - touchedCount[cell]) {
            if (touchedCount[cell]++ == 0) {
              touchedCells[count++] = cell;
            }
            swap(vertex, end[cell] - touchedCount[cell]);
            sums[vertex] = 0;
          }
          sums[vertex] += mix(edges.value(j) << NetGraph.KIND_BITS | NetGraph.kind(edges.index(j)));
        }
      }
      effort.spend(2 + edges.size());
    }
    return count;
  }

  /** Cuts a cell by the sums of its touched vertices. */
  private void split(int cell) {
    int stop = end[cell];
    int first = stop - touchedCount[cell];
    touchedCount[cell] = 0;
    for (int at = first; at < stop; at++) {
      keys[at] = sums[order[at]] << 32 | order[at];
    }
    Arrays.sort(keys, first, stop);
    for (int at = first; at < stop; at++) {
      put((int) keys[at], at);
    }
    int before = cutCount;
    for (int at = stop - 1; at >= first; at--) {
      if (at == first || keys[at] >> 32 != keys[at - 1] >> 32) {
        trace = mix(trace + (keys[at] >> 32 << 32) + at);
        if (at > cell) {
          cutAt(cell, at);
        }
      }
    }
    int spared = cell;
    for (int i = before; i < cutCount && !queued[cell]; i++) {
      spared = size(cuts[i]) > size(spared) ? cuts[i] : spared;
    }
    for (int i = before - 1; i < cutCount; i++) {
      int fragment = i < before ? cell : cuts[i];
      if (fragment != spared) {
        enqueue(fragment);
      }
    }
    effort.spend(4 + 2L * (stop - first));
  }

  private void cutAt(int cell, int at) {
    relabel(at, end[cell], at);
    end[cell] = at;
    cuts[cutCount++] = at;
  }

  /** Makes a range of positions the back of a cell. */
  private void relabel(int from, int to, int cell) {
    for (int at = from; at < to; at++) {
      cellOf[order[at]] = cell;
    }
    end[cell] = to;
  }

  private void enqueue(int cell) {
    if (!queued[cell]) {
      queued[cell] = true;
      queue[(head + waiting++) % queue.length] = cell;
    }
  }

  private void swap(int vertex, int to) {
    put(order[to], position[vertex]);
    put(vertex, to);
  }

  private void put(int vertex, int at) {
    order[at] = vertex;
    position[vertex] = at;
  }

  private static long mix(long value) {
    long mixed = (value + 1) * 0x9E3779B97F4A7C15L;
    mixed = (mixed ^ (mixed >>> 31)) * 0xD6E8FEB86659FD93L;
    return mixed ^ (mixed >>> 32);
  }
}
