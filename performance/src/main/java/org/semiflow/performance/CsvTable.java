package org.semiflow.performance;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.semiflow.net.InputException;
import org.semiflow.net.Spelling;

/**
 * A table as spreadsheets save it: with commas, semicolons or tabs, blank rows, a title above the
 * header, and the columns in any order and letter case.
 */
public final class CsvTable {
  private CsvTable() {}

  /** The cells of one row, by the header's words in lower case. */
  public record Row(int line, String key, Map<String, String> cells) {
    /** A cell that is not empty, with a decimal comma turned into a point. */
    public Optional<String> number(String column) {
      String cell = cells.getOrDefault(column, "");
      if (cell.matches("[1-9]\\d{0,2},\\d{3}")) {
        throw new InputException(
            "'"
                + cell
                + "' may have a decimal comma or separate thousands; write it with a point or nothing");
      }
      return Optional.of(
              cell.matches("-?\\d+,\\d+([eE].*)?") || cell.matches(".*\\(.*;.*")
                  ? cell.replace(',', '.')
                  : cell)
          .filter(text -> !text.isEmpty());
    }
  }

  private record Line(int number, List<String> cells) {}

  /**
   * The rows below the header, which is the first line with one of {@code keys} and one of {@code
   * columns}.
   *
   * @throws InputException if there is no such line, or a row does not fit it
   */
  public static List<Row> read(Path file, List<String> keys, List<String> columns) {
    for (char separator : ",;\t".toCharArray()) {
      List<Line> lines = lines(file, separator);
      for (int i = 0; i < lines.size(); i++) {
        List<String> header =
            lines.get(i).cells.stream().map(cell -> cell.toLowerCase(Locale.ROOT)).toList();
        Optional<String> key = keys.stream().filter(header::contains).findFirst();
        if (key.isPresent() && columns.stream().anyMatch(header::contains)) {
          for (String word : header) {
            Optional<String> meant =
                Spelling.nearest(word, columns).filter(near -> !header.contains(near));
            if (meant.isPresent() && !word.equals(key.get()) && !word.isEmpty()) {
              throw new InputException(
                  file.toString(),
                  lines.get(i).number,
                  "no column is named '" + word + "'; did you mean '" + meant.get() + "'?");
            }
          }
          return lines.subList(i + 1, lines.size()).stream()
              .map(line -> row(file, header, key.get(), line))
              .toList();
        }
      }
    }
    throw new InputException(
        file.toString(),
        0,
        "no header in UTF-8 has a column '"
            + keys.get(0)
            + "' and one of "
            + String.join(", ", columns));
  }

  private static Row row(Path file, List<String> header, String key, Line line) {
    Map<String, String> cells = new HashMap<>();
    for (int i = 0; i < line.cells.size(); i++) {
      if (!line.cells.get(i).isEmpty()
          && (i >= header.size() || cells.put(header.get(i), line.cells.get(i)) != null)) {
        throw new InputException(
            file.toString(),
            line.number,
            "the cell '"
                + line.cells.get(i)
                + "' has no column of its own; put a cell with a comma in double quotes");
      }
    }
    return new Row(line.number, cells.getOrDefault(key, ""), cells);
  }

  /** The lines that are not blank; none if quotes do not fit the separator. */
  private static List<Line> lines(Path file, char separator) {
    List<Line> lines = new ArrayList<>();
    try (InputStream in = Files.newInputStream(file);
        JsonParser csv = new CsvFactory().createParser(in)) {
      csv.setSchema(CsvSchema.emptySchema().withColumnSeparator(separator));
      while (csv.nextToken() == JsonToken.START_ARRAY) {
        List<String> cells = new ArrayList<>();
        int number = 0;
        while (csv.nextToken() == JsonToken.VALUE_STRING) {
          number = cells.isEmpty() ? csv.currentTokenLocation().getLineNr() : number;
          cells.add(csv.getText().strip());
        }
        if (!cells.stream().allMatch(String::isEmpty)) {
          lines.add(new Line(number, cells));
        }
      }
      return lines;
    } catch (JsonProcessingException otherSeparator) {
      return List.of();
    } catch (IOException e) {
      throw new InputException(
          file.toString(),
          0,
          e instanceof NoSuchFileException ? "no such file" : "cannot be read: " + e.getMessage());
    }
  }
}
