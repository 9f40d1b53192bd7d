package org.semiflow.cli.picture;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.semiflow.net.Numerals;

/** A range of values laid along a line, with round ticks. */
final class Axis {
  final List<Double> ticks = new ArrayList<>();
  private final boolean logarithmic;
  private final double low;
  private final double high;
  private final double from;
  private final double to;
  private List<String> names = List.of();

  /** A linear axis includes 0. {@code from} and {@code to} are in pixels. */
  Axis(double[] values, boolean logarithmic, double from, double to) {
    this.logarithmic = logarithmic;
    this.from = from;
    this.to = to;
    DoubleSummaryStatistics range =
        DoubleStream.of(values).map(this::scaled).filter(Double::isFinite).summaryStatistics();
    double least =
        logarithmic && range.getCount() > 0 ? range.getMin() : Math.min(0, range.getMin());
    double span = range.getMax() > least ? range.getMax() - least : 1;
    double decade = Math.pow(10, Math.floor(Math.log10(span / 6)));
    double step =
        decade
            * DoubleStream.of(1, 2, 5, 10)
                .filter(factor -> span / (decade * factor) <= 7)
                .findFirst()
                .orElse(10);
    if (logarithmic || DoubleStream.of(values).allMatch(value -> value == Math.rint(value))) {
      step = Math.max(1, step);
    }
    low = Math.floor(least / step + 1e-9) * step;
    high = Math.max(low + step, Math.ceil(range.getMax() / step - 1e-9) * step);
    for (int i = 0; low + i * step <= high + step / 2; i++) {
      ticks.add(logarithmic ? Math.pow(10, low + i * step) : low + i * step);
    }
    if (logarithmic && high - low <= 3) {
      ticks.addAll(
          ticks.subList(0, ticks.size() - 1).stream()
              .flatMap(decadeStart -> Stream.of(2 * decadeStart, 5 * decadeStart))
              .toList());
    }
  }

  /** Makes it an axis of categories, which stand at 1, 2 and so on. */
  Axis named(List<String> categories) {
    names = categories;
    ticks.clear();
    IntStream.rangeClosed(1, categories.size()).forEach(position -> ticks.add((double) position));
    return this;
  }

  private double scaled(double value) {
    return logarithmic ? Math.log10(value) : value;
  }

  double at(double value) {
    return from + (to - from) * (Math.max(low, scaled(value)) - low) / (high - low);
  }

  /** Draws it along the bottom of an area that reaches from {@code top} down to {@code bottom}. */
  void drawBelow(Markup svg, double top, double bottom, String title) {
    for (double tick : ticks) {
      svg.line(at(tick), top, at(tick), bottom, "#e4e4e4")
          .label(
              at(tick),
              bottom + 17,
              "middle",
              names.isEmpty() ? Numerals.real(tick) : names.get((int) tick - 1));
    }
    svg.line(from, bottom, to, bottom, "black")
        .label((from + to) / 2, bottom + 38, "middle", title);
  }

  /** Draws it along the left of an area. */
  void drawBeside(Markup svg, double left, double right, String title) {
    for (double tick : ticks) {
      svg.line(left, at(tick), right, at(tick), "#e4e4e4")
          .label(left - 7, at(tick) + 4, "end", Numerals.real(tick));
    }
    svg.line(left, from, left, to, "black")
        .element(
            "text",
            title,
            "text-anchor",
            "middle",
            "transform",
            "translate(17 " + Markup.number((from + to) / 2) + ") rotate(-90)");
  }
}
