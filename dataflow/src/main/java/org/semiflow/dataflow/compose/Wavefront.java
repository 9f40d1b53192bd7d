package org.semiflow.dataflow.compose;

import org.semiflow.net.InputException;
import org.semiflow.net.Spelling;
import org.semiflow.performance.Delay;

/**
 * The systolic array that computes Z = Y + A·X for a stream of vectors: a process for each cell,
 * which passes a sum to the right and an element of X down.
 *
 * @param border the delay of transmissions into and out of the array
 * @param compute the delay of a cell
 * @param inner the delay of transmissions between cells
 */
public record Wavefront(int size, Repair repair, Delay border, Delay compute, Delay inner) {
  private static final int MOST = 1_000;

  /** Where transmissions are added, so that more cells can start at once. */
  public enum Repair {
    NONE,
    ROW,
    COLUMN,
    BOTH
  }

  public Wavefront {
    InputException.require(size >= 1 && size <= MOST, "wavefront takes a size from 1 to " + MOST);
  }

  /** The array without time. */
  public static Wavefront of(int size, Repair repair) {
    return new Wavefront(size, repair, Delay.immediate(), Delay.immediate(), Delay.immediate());
  }

  /** The application, with so many slots in each transmission. */
  public Application application(int slots) {
    Application array =
        new Application(
            "wavefront-"
                + size
                + "x"
                + size
                + "-"
                + (repair == Repair.NONE ? "base" : Spelling.word(repair)));
    for (int i = 1; i <= size; i++) {
      link(array, "Y_" + i, slots, border, "InY_" + i, sync(i, 1));
      link(array, "X_" + i, slots, border, "InX_" + i, sync(1, i));
      link(array, "Z_" + i, slots, border, "End_" + i + "_" + size, "OutZ_" + i);
      for (int j = 1; j <= size; j++) {
        cell(array, i, j, slots);
      }
    }
    return array;
  }

  private void cell(Application array, int i, int j, int slots) {
    String cell = i + "_" + j;
    boolean row = repair == Repair.ROW || repair == Repair.BOTH;
    array.process(Computation.of(cell, compute)).join(sync(i, j), cell + ".input");
    array.join(row || j == size ? "End_" + cell : sync(i, j + 1), cell + ".output");
    if (row && j < size) {
      link(array, "H_" + cell, slots, inner, "End_" + cell, sync(i, j + 1));
    }
    if (i < size && (repair == Repair.COLUMN || repair == Repair.BOTH)) {
      link(array, "V_" + cell, slots, inner, sync(i, j), "Mid_" + cell);
      link(array, "W_" + cell, slots, inner, "Mid_" + cell, sync(i + 1, j));
    } else if (i < size) {
      link(array, "V_" + cell, slots, inner, sync(i, j), sync(i + 1, j));
    }
  }

  private static String sync(int i, int j) {
    return "Sync_" + i + "_" + j;
  }

  private static void link(
      Application array, String name, int slots, Delay delay, String from, String to) {
    array.transmission(name, slots, delay).join(from, name + ".begin").join(to, name + ".end");
  }
}
