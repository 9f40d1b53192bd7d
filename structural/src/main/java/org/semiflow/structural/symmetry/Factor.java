package org.semiflow.structural.symmetry;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.semiflow.net.Effort;

/**
 * A group of permutations of some places, given by a stabiliser chain. Its points are positions in
 * {@link #places}, which are so ordered that each level moves only those from its {@link #start}
 * on, and has its base there.
 */
public final class Factor {
  /** The most numbers in the tables of one level or of a whole chain. */
  public static final long TABLE_LIMIT = 1 << 24;

  private final List<Level> levels;
  private final int placeCount;
  private final int[] places;
  private final int[] starts;
  private final Map<Integer, Integer> points = new HashMap<>();
  private final int[][] blocks;

  Factor(List<Level> levels, int placeCount, Effort effort) {
    this.levels = levels;
    this.placeCount = placeCount;
    starts = new int[levels.size() + 1];
    Set<Integer> backwards = new LinkedHashSet<>();
    for (int level = levels.size() - 1; level >= 0; level--) {
      for (Permutation generator : levels.get(level).generators()) {
        for (int place : generator.moved(placeCount)) {
          backwards.add(place);
          effort.spend(3);
        }
      }
      backwards.remove(levels.get(level).base());
      backwards.add(levels.get(level).base());
      starts[level] = backwards.size();
    }
    places = new int[backwards.size()];
    for (int place : backwards) {
      int point = places.length - 1 - points.size();
      places[point] = place;
      points.put(place, point);
    }
    Arrays.setAll(starts, level -> places.length - starts[level]);
    blocks = findBlocks(effort);
  }

  public int[] places() {
    return places.clone();
  }

  public int depth() {
    return levels.size();
  }

  /** The first point that a level moves; for the level after the last, the number of points. */
  public int start(int level) {
    return starts[level];
  }

  /** How many images the base of a level has. */
  public int orbit(int level) {
    return levels.get(level).orbit();
  }

  /** The order of the subgroup from a level on. */
  public BigInteger order(int level) {
    return Level.order(levels.subList(level, levels.size()));
  }

  /** Rows of places, if the group consists of all ways to permute them as wholes; else none. */
  public int[][] blocks() {
    return blocks.clone();
  }

  private int point(int place) {
    return Objects.requireNonNull(points.get(place));
  }

  /**
   * In the symmetric group on blocks, the last level swaps two blocks, and each earlier one is the
   * first to move one more. This numbers the blocks so, and checks every generator against them.
   */
  private int[][] findBlocks(Effort effort) {
    int count = levels.size() + 1;
    int width = places.length / count;
    DisjointSets columns = new DisjointSets(places.length);
    int[] rowOf = new int[places.length];
    for (int level = 0; level < levels.size(); level++) {
      if (orbit(level) != count - level || starts[level] != level * width) {
        return new int[0][];
      }
      Arrays.fill(rowOf, starts[level], starts[level + 1], level);
      for (Permutation generator : levels.get(level).generators()) {
        for (int place : generator.moved(placeCount)) {
          columns.union(point(place), point(generator.image(place)));
          effort.spend(8);
        }
      }
    }
    // An earlier generator that moves just one of the last two blocks tells them apart.
    Permutation swap = levels.get(count - 2).generators().get(0);
    int last = starts[count - 2];
    for (int at = last; at < places.length; at++) {
      rowOf[at] = places[at] < swap.image(places[at]) ? count - 2 : count - 1;
    }
    if (count > 2) {
      Permutation mixer = levels.get(count - 3).generators().get(0);
      for (int at = starts[count - 3]; at < last; at++) {
        rowOf[point(mixer.image(places[at]))] = count - 2;
        rowOf[point(swap.image(mixer.image(places[at])))] = count - 1;
      }
    }
    int[][] rows = arrange(rowOf, columns, count, width);
    return rows.length > 0 && keepsRows(rowOf, rows, effort) ? rows : new int[0][];
  }

  /** The places by row and orbit, if each pair of those has exactly one. */
  private int[][] arrange(int[] rowOf, DisjointSets columns, int count, int width) {
    int[][] rows = new int[count][width];
    BitSet filled = new BitSet();
    Map<Integer, Integer> numbers = new HashMap<>();
    for (int at = 0; at < places.length; at++) {
      int column = numbers.computeIfAbsent(columns.find(at), root -> numbers.size());
      if (column >= width || filled.get(rowOf[at] * width + column)) {
        return new int[0][];
      }
      filled.set(rowOf[at] * width + column);
      rows[rowOf[at]][column] = places[at];
    }
    return rows;
  }

  private boolean keepsRows(int[] rowOf, int[][] rows, Effort effort) {
    for (Level level : levels) {
      for (Permutation generator : level.generators()) {
        int[] moved = generator.moved(placeCount);
        int leaders = 0;
        for (int place : moved) {
          int leader = rows[rowOf[point(place)]][0];
          leaders += leader == place ? 1 : 0;
          if (rowOf[point(generator.image(place))] != rowOf[point(generator.image(leader))]) {
            return false;
          }
          effort.spend(12);
        }
        if (leaders * rows[0].length != moved.length) {
          return false;
        }
      }
    }
    return true;
  }

  /**
   * For each image of a level's base, a permutation of the points that leads there; the first is
   * the identity. Conjugates are preferred to products, because they move as few points.
   */
  public int[][] transversal(int level, Effort effort) {
    List<int[]> fixing = new ArrayList<>();
    for (Level later : levels.subList(level + 1, levels.size())) {
      fixing.addAll(tables(later, effort));
    }
    List<int[]> moving = tables(levels.get(level), effort);
    int base = starts[level];
    List<int[]> found = new ArrayList<>(List.of(IntStream.range(0, places.length).toArray()));
    BitSet reached = new BitSet();
    reached.set(base);
    for (int conjugated = 0, multiplied = 0; found.size() < orbit(level); ) {
      boolean conjugating = conjugated < found.size();
      int[] known = found.get(conjugating ? conjugated++ : multiplied++);
      for (int[] generator : conjugating ? fixing : moving) {
        if (!reached.get(generator[known[base]])) {
          reached.set(generator[known[base]]);
          int[] next = new int[places.length];
          for (int point = 0; point < next.length; point++) {
            next[conjugating ? generator[point] : point] = generator[known[point]];
          }
          found.add(next);
          effort.spend(next.length / 4);
        }
      }
    }
    return found.toArray(new int[0][]);
  }

  private List<int[]> tables(Level level, Effort effort) {
    List<int[]> tables = new ArrayList<>();
    for (Permutation generator : level.generators()) {
      int[] table = new int[places.length];
      Arrays.setAll(table, point -> point);
      for (int place : generator.moved(placeCount)) {
        table[point(place)] = point(generator.image(place));
      }
      tables.add(table);
      effort.spend(table.length);
    }
    return tables;
  }

  /** Symmetric, cyclic and dihedral groups by their letters, and others by their order. */
  String name(Effort effort) {
    if (blocks.length > 0) {
      return "S" + blocks.length;
    }
    boolean ring = depth() == 1 || (depth() == 2 && orbit(1) == 2);
    if (ring && (long) orbit(0) * places.length <= TABLE_LIMIT) {
      int[] flip = transversal(depth() - 1, effort)[depth() - 1];
      for (int[] element : transversal(0, effort)) {
        int[] flipped = new int[element.length];
        Arrays.setAll(flipped, point -> element[flip[point]]);
        if ((isRotation(element) && (depth() == 1 || isInvolution(flipped)))
            || (isRotation(flipped) && isInvolution(element))) {
          return (depth() == 1 ? "C" : "D") + orbit(0);
        }
        effort.spend(element.length);
      }
    }
    return "(a group of order " + order(0) + " on " + places.length + " places)";
  }

  private boolean isRotation(int[] element) {
    int length = 1;
    for (int point = element[0]; point != 0; point = element[point]) {
      length++;
    }
    return length == orbit(0);
  }

  private static boolean isInvolution(int[] element) {
    return IntStream.range(0, element.length).allMatch(point -> element[element[point]] == point);
  }
}
