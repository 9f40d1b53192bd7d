package org.semiflow.cli;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.semiflow.cli.text.Words;
import org.semiflow.io.NetFiles;
import org.semiflow.net.Model;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The net that a command works on. */
final class NetArgument {
  @Parameters(
      index = "0",
      paramLabel = "NET",
      description = "The net's file, or - for standard input.")
  String file = "";

  @Option(
      names = "--net",
      paramLabel = "NAME",
      description = "Which net, of a file that has several.")
  @Nullable String name;

  /** Reads the model, and tells the user on standard error what the reader had to say. */
  Model read(Console console) {
    Model model =
        file.equals("-")
            ? NetFiles.read(System.in, "standard input", name)
            : NetFiles.read(Path.of(file), name);
    model.notes().forEach(note -> console.err.println("note: " + Words.plain(note)));
    console.err.flush();
    return model;
  }
}
