package org.semiflow.cli;

import java.io.IOException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import org.semiflow.cli.text.Json;
import org.semiflow.cli.text.Words;
import org.semiflow.net.Feature;
import org.semiflow.net.Model;
import org.semiflow.net.Net;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;

@CommandLine.Command(description = "Show the size and class of a net.")
final class InfoCommand implements Command {
  @Mixin NetArgument file = new NetArgument();
  @Mixin Analysis analysis = new Analysis();

  @Override
  public int run(Console console) throws IOException {
    Model model = file.read(console);
    Net net = model.net(analysis.effort(console));
    BigInteger tokens =
        Arrays.stream(net.initialMarking())
            .mapToObj(BigInteger::valueOf)
            .reduce(BigInteger.ZERO, BigInteger::add);
    List<String> features = net.features().stream().map(Feature::words).toList();
    if (analysis.json) {
      Json.print(
          console.out,
          json -> {
            json.writeStringField("name", model.name());
            json.writeNumberField("places", net.placeCount());
            json.writeNumberField("transitions", net.transitionCount());
            json.writeNumberField("arcs", net.arcCount());
            json.writeNumberField("tokens", tokens);
            Json.strings(json, "features", features);
            Json.strings(json, "notes", model.notes());
          });
    } else {
      console.out.println(
          Words.heading(model, net)
              + ", "
              + Words.count(net.arcCount(), "arc")
              + ", "
              + Words.count(tokens, "token"));
      if (!features.isEmpty()) {
        console.out.println("  has " + String.join(", ", features));
      }
    }
    return Status.DONE;
  }
}
