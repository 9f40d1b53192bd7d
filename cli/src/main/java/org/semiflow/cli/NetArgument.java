package org.semiflow.cli;

import java.nio.file.Path;
import org.semiflow.io.NetFiles;
import org.semiflow.net.Model;
import picocli.CommandLine.Parameters;

/** The net that a command works on. */
final class NetArgument {
  @Parameters(index = "0", paramLabel = "NET", description = "The net's file.")
  String file = "";

  Model read() {
    return NetFiles.read(Path.of(file));
  }
}
