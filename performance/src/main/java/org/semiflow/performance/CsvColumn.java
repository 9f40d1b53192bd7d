package org.semiflow.performance;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.semiflow.net.InputException;

/** One column of numbers in a table as spreadsheets save it, with or without a header. */
public final class CsvColumn {
  private static final String NUMBER = "[-+.]?\\d[-+.,\\deE/\\s]*";

  private CsvColumn() {}

  /**
   * The column under one of these names, or else the only column.
   *
   * @throws InputException if there is no such column, or a cell in it is no number from 0 up
   */
  public static double[] read(Path file, List<String> names) {
    List<String> words = names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    List<CsvTable.Row> rows =
        CsvTable.find(file, words, List.of())
            .or(
                () ->
                    longerName(file, words)
                        .flatMap(name -> CsvTable.find(file, List.of(name), List.of())))
            .orElseGet(() -> only(file, words.get(0)));
    if (rows.isEmpty()) {
      throw new InputException(file.toString(), 0, "the table has no numbers");
    }
    return rows.stream().mapToDouble(row -> row.amount(file, row.key(), words.get(0))).toArray();
  }

  /**
   * The one header, such as "processing cost", that has one of the words and stands above a number.
   */
  private static Optional<String> longerName(Path file, List<String> words) {
    for (char separator : ";\t,".toCharArray()) {
      List<CsvTable.Line> lines = CsvTable.lines(file, separator);
      for (int i = 0; i + 1 < Math.min(lines.size(), CsvTable.MOST_TITLE_LINES); i++) {
        List<String> header = CsvTable.words(lines.get(i));
        List<String> below = lines.get(i + 1).cells();
        List<String> named =
            header.stream()
                .filter(cell -> Stream.of(cell.split("\\P{L}+", -1)).anyMatch(words::contains))
                .toList();
        if (named.size() == 1
            && header.size() > 1
            && below.size() == header.size()
            && below.get(header.indexOf(named.get(0))).matches(NUMBER)) {
          return Optional.of(named.get(0));
        }
      }
    }
    return Optional.empty();
  }

  /** Lines above the first number are a title or a header. */
  private static List<CsvTable.Row> only(Path file, String name) {
    List<CsvTable.Line> lines = CsvTable.lines(file, ';');
    List<CsvTable.Row> rows = new ArrayList<>();
    String header = "";
    for (CsvTable.Line line : lines) {
      List<String> cells =
          line.cells().stream()
              .map(cell -> cell.replaceAll("^[,\t]++|,++$", ""))
              .filter(cell -> !cell.isEmpty())
              .toList();
      if (cells.isEmpty() || (rows.isEmpty() && !cells.get(0).matches(NUMBER))) {
        header = cells.isEmpty() ? header : cells.get(0);
      } else if (cells.size() > 1
          || cells.get(0).contains("\t")
          || (cells.get(0).contains(",") && (header.contains(",") || line.equals(lines.get(0))))) {
        throw new InputException(
            file.toString(),
            line.number(),
            "this row may have several columns, and no header names one '" + name + "'");
      } else if (header.matches("(?i)item|id|index|row|no\\.?|#")) {
        throw new InputException(
            file.toString(),
            line.number(),
            "the only column is '" + header + "', and none is named '" + name + "'");
      } else {
        rows.add(new CsvTable.Row(line.number(), cells.get(0), Map.of()));
      }
    }
    return rows;
  }
}
