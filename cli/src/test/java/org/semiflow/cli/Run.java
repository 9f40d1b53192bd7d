package org.semiflow.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** One invocation of the command line, inside the test's own JVM. */
record Run(int status, String out, String err) {
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  static Run of(Object... arguments) {
    return fed("", arguments);
  }

  static Run fed(String input, Object... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Console console =
        new Console(
            new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8)),
            new PrintWriter(out),
            new PrintWriter(err),
            false,
            System.nanoTime());
    int status =
        Main.run(Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new), console);
    return new Run(status, out.toString(), err.toString());
  }

  static Path example(String name) {
    return ROOT.resolve("examples").resolve(name + ".pnml");
  }

  /** Writes a net in TINA's text format, which is the shortest to type. */
  static Path net(Path directory, String... lines) throws IOException {
    return Files.writeString(
        Files.createTempFile(directory, "net", ".net"), String.join("\n", lines) + "\n");
  }

  JsonNode json() {
    try {
      return new ObjectMapper().readTree(out);
    } catch (IOException e) {
      throw new AssertionError(out + err, e);
    }
  }

  JsonNode result(int index) {
    return json().get("results").get(index);
  }

  /** Asserts the status, and that the output has each of the texts. */
  Run expect(int wanted, String... texts) {
    assertEquals(wanted, status, out + err);
    for (String text : texts) {
      assertTrue((out + err).contains(text), "no '" + text + "' in:\n" + out + err);
    }
    assertFalse(err.contains("\tat "), err);
    return this;
  }
}
