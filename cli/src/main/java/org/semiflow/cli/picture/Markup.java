package org.semiflow.cli.picture;

import java.util.ArrayDeque;
import java.util.Deque;

/** An XML or HTML document under construction, in which text stays text. */
public final class Markup {
  private final StringBuilder out = new StringBuilder();
  private final Deque<String> open = new ArrayDeque<>();

  /** A picture of this size on white, with a title for screen readers. */
  public static Markup svg(double width, double height, String title) {
    return new Markup()
        .open(
            "svg",
            "xmlns",
            "http://www.w3.org/2000/svg",
            "width",
            width,
            "height",
            height,
            "viewBox",
            "0 0 " + number(width) + " " + number(height),
            "font-family",
            "Helvetica, Arial, sans-serif",
            "font-size",
            12,
            "role",
            "img")
        .element("title", title)
        .element("rect", "", "width", "100%", "height", "100%", "fill", "white");
  }

  /** About how wide a text is at the pictures' font size. */
  static double width(String text) {
    return 6.8 * text.length();
  }

  static String number(double value) {
    double tenths = Math.rint(value * 10);
    return tenths % 10 == 0 ? Long.toString((long) tenths / 10) : Double.toString(tenths / 10);
  }

  /** Opens an element. Names and values of attributes alternate. */
  public Markup open(String name, Object... attributes) {
    open.push(name);
    out.append('<').append(name);
    for (int i = 0; i < attributes.length; i += 2) {
      out.append(' ').append(attributes[i]).append("=\"");
      text(attributes[i + 1] instanceof Double real ? number(real) : attributes[i + 1].toString());
      out.append('"');
    }
    out.append('>');
    return this;
  }

  public Markup close() {
    out.append("</").append(open.pop()).append(">\n");
    return this;
  }

  public Markup element(String name, String text, Object... attributes) {
    return open(name, attributes).text(text).close();
  }

  /** Characters that XML cannot hold become spaces. */
  public Markup text(String text) {
    text.codePoints()
        .forEach(
            c -> {
              if (c == '<' || c == '>' || c == '&' || c == '"') {
                out.append("&#").append(c).append(';');
              } else {
                out.appendCodePoint(
                    (c < ' ' && c != '\n')
                            || (c >= 0xD800 && c <= 0xDFFF)
                            || c == 0xFFFE
                            || c == 0xFFFF
                        ? ' '
                        : c);
              }
            });
    return this;
  }

  /** Appends markup that this class has made, or that comes with the product. */
  public Markup trusted(String markup) {
    out.append(markup);
    return this;
  }

  /** A label, anchored at its {@code start}, {@code middle} or {@code end}. */
  Markup label(double x, double y, String anchor, String text) {
    return element("text", text, "x", x, "y", y, "text-anchor", anchor);
  }

  Markup line(double x1, double y1, double x2, double y2, String colour) {
    return element("line", "", "x1", x1, "y1", y1, "x2", x2, "y2", y2, "stroke", colour);
  }

  /** Closes what is open, and gives the document. */
  public String finish() {
    while (!open.isEmpty()) {
      close();
    }
    return out.toString();
  }
}
