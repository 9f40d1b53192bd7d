package org.semiflow.benchmarks;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.semiflow.net.Numerals;

/**
 * Times every command as a whole process, and its Java call in a warm virtual machine, on a small
 * input, a large one and one ten times larger. Run it from the checkout's root; its arguments, if
 * any, are the rows to time. It prints a Markdown table of seconds.
 */
public final class Breadth {
  private static final int UNKNOWN = 3;
  private static final double REPEAT_BELOW_SECONDS = 1;

  /**
   * In the command, {@code @} stands for the input, {@code #} for its size, {@code %} for a scratch
   * directory and {@code $} for a new name. What stands before {@code &&} is not timed.
   */
  record Row(
      String name,
      String unit,
      int[] sizes,
      String file,
      IntFunction<String> input,
      String command,
      Function<Path, @Nullable Object> call) {}

  private Breadth() {}

  public static void main(String[] args) throws IOException {
    Path scratch = Files.createTempDirectory("breadth");
    PrintWriter out = new PrintWriter(System.out, true, StandardCharsets.UTF_8);
    out.println("| Command | Input | Small | Large | Larger |\n|---|---|--:|--:|--:|");
    for (Row row : Workloads.rows()) {
      if (args.length == 0 || List.of(args).contains(row.name)) {
        StringJoiner line = new StringJoiner(" | ", "| ", " |").add("`" + row.name + "`");
        line.add(
            IntStream.of(row.sizes)
                    .mapToObj(size -> Numerals.number(BigInteger.valueOf(size)))
                    .collect(Collectors.joining(", "))
                + " "
                + row.unit);
        for (int size : row.sizes) {
          Path file = Files.writeString(scratch.resolve(row.file), row.input.apply(size));
          List<String> commands =
              List.of(row.command.replace("#", Integer.toString(size)).split(" && ", -1));
          commands.subList(0, commands.size() - 1).forEach(command -> launch(command, file));
          line.add(cell(commands.get(commands.size() - 1), row, file));
        }
        out.println(line);
      }
    }
    try (Stream<Path> files = Files.walk(scratch)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }

  private static String cell(String command, Row row, Path file) {
    AtomicInteger status = new AtomicInteger();
    double process = median(() -> status.getAndSet(launch(command, file).exitValue()));
    if (status.get() == UNKNOWN) {
      return String.format(Locale.ROOT, "open after %.0f", process);
    }
    String call =
        row.call.apply(file) == null
            ? ""
            : String.format(Locale.ROOT, " (%.3f)", median(() -> row.call.apply(file)));
    return String.format(Locale.ROOT, "%.2f", process) + call;
  }

  /** Of five runs, or of one that is slow. */
  private static double median(Supplier<@Nullable Object> work) {
    List<Double> times = new ArrayList<>();
    do {
      long start = System.nanoTime();
      Objects.requireNonNull(work.get());
      times.add((double) (System.nanoTime() - start) / 1e9);
    } while (times.size() < 5 && times.get(0) < REPEAT_BELOW_SECONDS);
    return times.stream().sorted().toList().get(times.size() / 2);
  }

  private static Process launch(String command, Path file) {
    List<String> words =
        Stream.of(("bin/semiflow " + command).split(" ", -1))
            .map(
                word ->
                    word.replace("$", Long.toString(System.nanoTime()))
                        .replace("@", file.toString())
                        .replace("%", String.valueOf(file.getParent())))
            .toList();
    try {
      ProcessBuilder builder =
          new ProcessBuilder(words)
              .redirectInput(file.toFile())
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .redirectError(ProcessBuilder.Redirect.DISCARD);
      Process process = builder.start().onExit().join();
      if (process.exitValue() > 1 && process.exitValue() != UNKNOWN) {
        throw new IllegalStateException(words + " ended with " + process.exitValue());
      }
      return process;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
