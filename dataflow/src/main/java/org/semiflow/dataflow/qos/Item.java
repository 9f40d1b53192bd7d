package org.semiflow.dataflow.qos;

/** The columns of an item, which is a row of numbers. */
final class Item {
  static final int STREAM = 0;
  static final int CREATED = 1;

  /** When it entered its node. */
  static final int ENTERED = 2;

  static final int VALUE = 3;

  /** How many items it stands for after processing in transit; 0 before that. */
  static final int FOLDED = 4;

  /** When its service ends. */
  static final int DUE = 5;

  static final int WIDTH = 6;

  private Item() {}
}
