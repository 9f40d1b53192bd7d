package org.semiflow.cli.text;

import java.math.BigInteger;
import java.util.List;
import org.semiflow.net.Model;
import org.semiflow.net.Net;
import org.semiflow.net.coloured.ColouredNet;

/** Small pieces of English. */
public final class Words {
  private static final int MOST_LISTED = 8;

  private Words() {}

  /** A number with its thousands separated. */
  public static String number(BigInteger value) {
    StringBuilder digits = new StringBuilder(value.toString());
    for (int at = digits.length() - 3; at > (value.signum() < 0 ? 1 : 0); at -= 3) {
      digits.insert(at, ',');
    }
    return digits.toString();
  }

  /** Such as "1 step" or "1,200 steps". */
  public static String count(long count, String noun) {
    return count(BigInteger.valueOf(count), noun);
  }

  public static String count(BigInteger count, String noun) {
    return number(count) + " " + noun + (count.equals(BigInteger.ONE) ? "" : "s");
  }

  /** The first few items, and how many more there are. */
  public static String list(List<String> items) {
    String more =
        items.size() > MOST_LISTED ? " and " + (items.size() - MOST_LISTED) + " more" : "";
    return String.join(", ", items.subList(0, Math.min(MOST_LISTED, items.size()))) + more;
  }

  /** Text from a user's file, with no character that could steer a terminal or fake a line. */
  public static String plain(String text) {
    StringBuilder safe = new StringBuilder(text.length());
    text.codePoints().forEach(c -> safe.appendCodePoint(Character.isISOControl(c) ? ' ' : c));
    return safe.toString();
  }

  /** The line that opens a report. */
  public static String heading(Model model) {
    Net net = model.coloured().map(ColouredNet::nodes).orElseGet(model::net);
    String size =
        count(net.placeCount(), "place") + ", " + count(net.transitionCount(), "transition");
    return plain(model.name()) + ": " + size + (model.coloured().isPresent() ? ", coloured" : "");
  }
}
