package org.semiflow.ltsmin;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.eclipse.collections.impl.list.mutable.primitive.IntArrayList;
import org.semiflow.net.Net;
import org.semiflow.net.Trace;

/** Turns the states that {@code ltsmin-printtrace} lists into a run of the net. */
final class TraceTable {
  private static final Pattern SLOT = Pattern.compile("(p\\d+|ltl):.*");

  private TraceTable() {}

  /**
   * With {@code lasso}, the last state closes a loop, unless its marking is dead.
   *
   * @throws IllegalStateException if the states are no run
   */
  static Trace read(Net net, List<String> lines, boolean lasso) {
    List<String> header = List.of(lines.get(0).split(",", -1));
    int[] slots =
        IntStream.range(0, header.size())
            .filter(column -> SLOT.matcher(header.get(column)).matches())
            .toArray();
    List<long[]> states = new ArrayList<>();
    for (String line : lines.subList(1, lines.size())) {
      String[] cells = line.split(",", -1);
      states.add(
          Arrays.stream(slots)
              .mapToLong(column -> Long.parseLong(cells[column].strip()))
              .toArray());
    }
    // The automaton's slot, if there is one, comes before the places.
    int first = slots.length - net.placeCount();
    long[] marking = net.initialMarking();
    IntArrayList steps = new IntArrayList();
    for (int i = 1; i < states.size() && net.enabled(marking).length > 0; i++) {
      int transition =
          leadingTo(net, marking, Arrays.copyOfRange(states.get(i), first, slots.length));
      net.fire(marking, transition);
      steps.add(transition);
    }
    int[] fired = steps.toArray();
    int loop = 0;
    while (!Arrays.equals(states.get(loop), states.get(states.size() - 1))) {
      loop++;
    }
    return !lasso || net.enabled(marking).length == 0
        ? Trace.of(fired)
        : new Trace(Arrays.copyOf(fired, loop), Arrays.copyOfRange(fired, loop, fired.length));
  }

  private static int leadingTo(Net net, long[] marking, long[] wanted) {
    for (int transition : net.enabled(marking)) {
      long[] next = marking.clone();
      net.fire(next, transition);
      if (Arrays.equals(next, wanted)) {
        return transition;
      }
    }
    throw new IllegalStateException("LTSmin's trace takes a step that the net cannot");
  }
}
