package org.semiflow.structural.graph;

import java.util.Arrays;

/** An integer for each state, 0 at first. Only the pages that are written to take memory. */
public final class IntTable {
  private static final int SHIFT = 10;
  private static final int MASK = (1 << SHIFT) - 1;

  private int[][] pages = new int[1][];

  public int get(int index) {
    int page = index >>> SHIFT;
    return page < pages.length && pages[page] != null ? pages[page][index & MASK] : 0;
  }

  public void set(int index, int value) {
    int page = index >>> SHIFT;
    if (page >= pages.length) {
      pages = Arrays.copyOf(pages, 2 * page);
    }
    if (pages[page] == null) {
      pages[page] = new int[MASK + 1];
    }
    pages[page][index & MASK] = value;
  }
}
