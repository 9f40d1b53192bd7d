package org.semiflow.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.semiflow.cli.text.Json;
import org.semiflow.cli.text.VerdictTable;
import org.semiflow.cli.text.Words;
import org.semiflow.net.InputException;
import org.semiflow.net.Model;
import org.semiflow.verifier.Options;
import org.semiflow.verifier.Property;
import org.semiflow.verifier.Result;
import org.semiflow.verifier.Verdict;
import org.semiflow.verifier.Workflows;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(
    description =
        "Decide properties. With none: deadlock-free, bounded, quasi-live, live and reversible.")
final class CheckCommand implements Command {
  @Mixin NetArgument net = new NetArgument();
  @Mixin PropertyOptions asked = new PropertyOptions();

  @Option(
      names = "--traces",
      paramLabel = "N",
      description = "Show up to N distinct bad markings for a violation.")
  int traces = 1;

  @Option(names = "--verbose", description = "Say which technique settled each property, and when.")
  boolean verbose;

  @Mixin TechniqueOptions techniques = new TechniqueOptions();
  @Mixin Analysis analysis = new Analysis();

  @Override
  public int run(Console console) throws IOException {
    if (traces < 1) {
      throw new InputException("--traces must be at least 1");
    }
    Model given = net.read(console);
    List<Property> properties = asked.properties(given);
    Model model = Workflows.marked(given, properties);
    List<String> notes = new ArrayList<>(model.notes());
    if (model.hasTiming()) {
      notes.add("the verdicts ignore the net's delays, intervals and rates");
    }
    Options options = techniques.restrict(analysis.options(console)).withTraces(traces);
    List<Result> results = Analysis.verify(model, properties, options, new ProgressLine(console));
    if (analysis.json) {
      Json.print(
          console.out,
          json -> {
            json.writeArrayFieldStart("results");
            for (Result result : results) {
              json.writeStartObject();
              Json.result(json, result);
              json.writeEndObject();
            }
            json.writeEndArray();
            Json.strings(json, "notes", notes);
          });
    } else {
      console.out.println(Words.heading(model));
      notes
          .subList(given.notes().size(), notes.size())
          .forEach(note -> console.out.println(Words.plain(note)));
      console.out.println();
      VerdictTable.print(console.out, results, verbose);
    }
    return status(results);
  }

  /** Where a property file expects an outcome, that outcome is the one that passes. */
  private static int status(List<Result> results) {
    int status = Status.DONE;
    for (Result result : results) {
      if (result.verdict() == Verdict.UNKNOWN) {
        status = Status.UNKNOWN;
      } else if (result
          .property()
          .expected()
          .map(expected -> !expected.equals(result.outcome()))
          .orElse(result.verdict() == Verdict.VIOLATED)) {
        return Status.VIOLATED;
      }
    }
    return status;
  }
}
