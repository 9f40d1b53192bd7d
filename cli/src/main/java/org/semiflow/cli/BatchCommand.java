package org.semiflow.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.semiflow.experiments.Arguments;
import org.semiflow.net.InputException;
import picocli.CommandLine;

@CommandLine.Command(
    description = "Answer each line of arguments on standard input with one line of JSON.")
final class BatchCommand implements Command {
  private static final ObjectMapper JSON = new ObjectMapper();

  @Override
  public int run(Console console) throws IOException {
    BufferedReader in =
        new BufferedReader(new InputStreamReader(console.in, StandardCharsets.UTF_8));
    for (String line = in.readLine();
        line != null && !console.out.checkError();
        line = in.readLine()) {
      if (!line.isBlank()) {
        console.out.println(answer(line.replaceFirst("^\uFEFF", "").strip()));
        console.out.flush();
      }
    }
    return Status.DONE;
  }

  /** The command's own JSON, with its exit status and what it wrote to standard error. */
  private static JsonNode answer(String line) throws IOException {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status = Status.BAD_INPUT;
    boolean json = false;
    try {
      List<String> words =
          new ArrayList<>(
              line.startsWith("[")
                  ? Arrays.asList(JSON.readValue(line, String[].class))
                  : Arguments.split(line));
      InputException.require(
          !words.isEmpty() && !words.contains(null) && !words.get(0).matches("batch|shell"),
          "a line is a command other than batch or shell, with its arguments");
      json = Main.takesJson(words) && !words.contains("--help") && !words.contains("-h");
      words.addAll(json && !words.contains("--json") ? List.of("--json") : List.of());
      status =
          Main.run(
              words.toArray(new String[0]),
              new Console(
                  InputStream.nullInputStream(),
                  new PrintWriter(out),
                  new PrintWriter(err),
                  false,
                  System.nanoTime()));
    } catch (InputException | JsonProcessingException fault) {
      err.write("semiflow: " + String.valueOf(fault.getMessage()).lines().findFirst().orElse(""));
    }
    com.fasterxml.jackson.databind.node.ObjectNode answer =
        JSON.createObjectNode().put("status", status);
    if (json && out.toString().startsWith("{")) {
      JSON.readTree(out.toString())
          .properties()
          .forEach(field -> answer.set(field.getKey(), field.getValue()));
    } else if (!out.toString().isEmpty()) {
      answer.put("output", out.toString());
    }
    return err.toString().isBlank() ? answer : answer.put("messages", err.toString().strip());
  }
}
