package org.semiflow.cli.picture;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/**
 * Series of points on two axes. They differ in dashes and marks too, so the plot reads without
 * colour.
 */
public final class Plot {
  /** The palette of Okabe and Ito, which suits colour-blind readers. */
  static final List<String> COLOURS =
      List.of("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000");

  private static final List<String> DASHES = List.of("none", "7 3", "2 3", "9 3 2 3");
  private static final List<String> MARKS =
      List.of(
          "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
          "m-3-3h6v6h-6z",
          "m0-4.5l4.2 7.5h-8.4z",
          "m0-4.5l4.5 4.5l-4.5 4.5l-4.5-4.5z",
          "m0 4.5l4.2-7.5h-8.4z");
  private static final int MOST_MARKS = 60;
  private static final double LEFT = 78;
  private static final double TOP = 40;
  private static final double BOTTOM = 340;

  /** How the points of a series are shown. */
  public enum Style {
    LINES,
    POINTS,
    /** Points, on equal axes with their diagonal. */
    COMPARISON
  }

  private final String title;
  private final String across;
  private final String up;
  private final Style style;
  private final Map<String, List<double[]>> series = new LinkedHashMap<>();
  private final List<String> categories = new ArrayList<>();
  private boolean logarithmic;

  public Plot(String title, String across, String up, Style style) {
    this.title = title;
    this.across = across;
    this.up = up;
    this.style = style;
  }

  /** Makes the upright axis logarithmic, and in a comparison both. */
  public Plot logarithmic() {
    logarithmic = true;
    return this;
  }

  /** Adds a point to a series, unless it is infinite. */
  public Plot add(String name, double x, double y) {
    if (Double.isFinite(x + y)) {
      series.computeIfAbsent(name, absent -> new ArrayList<>()).add(new double[] {x, y});
    }
    return this;
  }

  /** Adds a point above a category. */
  public Plot add(String name, String category, double y) {
    if (!categories.contains(category)) {
      categories.add(category);
    }
    return add(name, categories.indexOf(category) + 1, y);
  }

  private double[] values(int coordinate) {
    return series.values().stream()
        .flatMap(List::stream)
        .flatMapToDouble(
            point ->
                style == Style.COMPARISON
                    ? DoubleStream.of(point)
                    : DoubleStream.of(point[coordinate]))
        .toArray();
  }

  public String svg() {
    double right = LEFT + (style == Style.COMPARISON ? BOTTOM - TOP : 460);
    double legend =
        series.keySet().stream()
            .mapToDouble(name -> name.isEmpty() ? 0 : 50 + Markup.width(name))
            .max()
            .orElse(0);
    Markup svg =
        Markup.svg(
            Math.max(right + 25 + legend, LEFT + Markup.width(title) * 1.15),
            Math.max(BOTTOM + 52, TOP + 20.0 * series.size()),
            title);
    svg.element("text", title, "x", LEFT, "y", 23, "font-weight", "bold", "font-size", 13);
    Axis x =
        categories.isEmpty()
            ? new Axis(values(0), logarithmic && style == Style.COMPARISON, LEFT, right)
            : new Axis(new double[] {categories.size() + 1}, false, LEFT, right).named(categories);
    Axis y = new Axis(values(1), logarithmic, BOTTOM, TOP);
    y.drawBeside(svg, LEFT, right, up);
    x.drawBelow(svg, TOP, BOTTOM, across);
    svg.line(LEFT, BOTTOM, style == Style.COMPARISON ? right : LEFT, TOP, "#555")
        .line(LEFT, BOTTOM, LEFT, TOP, "black");
    int index = 0;
    for (Map.Entry<String, List<double[]>> each : series.entrySet()) {
      List<String> points =
          each.getValue().stream()
              .sorted(Comparator.comparingDouble(point -> point[0]))
              .map(point -> Markup.number(x.at(point[0])) + " " + Markup.number(y.at(point[1])))
              .toList();
      boolean marked = style != Style.LINES || points.size() <= MOST_MARKS;
      draw(svg, index, points, marked ? points : List.of());
      if (!each.getKey().isEmpty()) {
        double row = TOP + 8 + 20.0 * index;
        draw(
            svg,
            index,
            List.of((right + 22) + " " + row, (right + 50) + " " + row),
            marked ? List.of((right + 36) + " " + row) : List.of());
        svg.label(right + 57, row + 4, "start", each.getKey());
      }
      index++;
    }
    return svg.finish();
  }

  private void draw(Markup svg, int index, List<String> line, List<String> marks) {
    String colour = COLOURS.get(index % COLOURS.size());
    if (style == Style.LINES) {
      svg.element(
          "path",
          "",
          "d",
          "M" + String.join("L", line),
          "fill",
          "none",
          "stroke",
          colour,
          "stroke-width",
          1.6,
          "stroke-linejoin",
          "round",
          "stroke-dasharray",
          DASHES.get(index % DASHES.size()));
    }
    String mark = MARKS.get(index % MARKS.size());
    svg.element(
        "path",
        "",
        "d",
        marks.stream().map(point -> "M" + point + mark).collect(Collectors.joining()),
        "fill",
        colour,
        "fill-opacity",
        0.8);
  }
}
