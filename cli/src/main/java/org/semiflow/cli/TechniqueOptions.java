package org.semiflow.cli;

import java.util.ArrayList;
import java.util.List;
import org.semiflow.net.InputException;
import org.semiflow.verifier.Options;
import org.semiflow.verifier.engines.Techniques;
import picocli.CommandLine.Option;

/** Options that force or forbid techniques. */
final class TechniqueOptions {
  @Option(
      names = "--only",
      split = ",",
      paramLabel = "TECHNIQUE",
      description = "Use only these techniques.")
  List<String> only = new ArrayList<>();

  @Option(
      names = "--without",
      split = ",",
      paramLabel = "TECHNIQUE",
      description = "Do not use these techniques.")
  List<String> without = new ArrayList<>();

  Options restrict(Options options) {
    for (List<String> names : List.of(only, without)) {
      for (String name : names) {
        if (!Techniques.names().contains(name)) {
          throw new InputException(
              "no technique is named '"
                  + name
                  + "'; there are "
                  + String.join(", ", Techniques.names()));
        }
      }
    }
    return options.withTechniques(
        name -> (only.isEmpty() || only.contains(name)) && !without.contains(name));
  }
}
