package org.semiflow.cli;

import java.io.IOException;
import java.util.Iterator;
import org.semiflow.io.PnmlWriter;
import org.semiflow.net.families.Family;
import picocli.CommandLine;
import picocli.CommandLine.Parameters;

@CommandLine.Command(description = "Write a net of a scalable family as PNML.")
final class GenerateCommand implements Command {
  @Parameters(
      index = "0",
      paramLabel = "FAMILY",
      completionCandidates = Names.class,
      description = "One of ${COMPLETION-CANDIDATES}.")
  String family = "";

  @Parameters(
      index = "1",
      paramLabel = "SIZE",
      description = "How many processes; for kanban, how many cards a cell.")
  int size;

  static final class Names implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Family.words().iterator();
    }
  }

  @Override
  public int run(Console console) throws IOException {
    PnmlWriter.write(Family.named(family).of(size), console.out);
    return Status.DONE;
  }
}
