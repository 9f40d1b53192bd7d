package org.semiflow.cli;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.semiflow.cli.text.Json;
import org.semiflow.net.Effort;
import org.semiflow.net.Net;
import org.semiflow.structural.PlaceBounds;
import org.semiflow.structural.linear.Bound;
import org.semiflow.structural.linear.StateEquation;
import org.semiflow.verifier.NameList;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    description =
        "Bound how far the firings of some transitions can run ahead of others', by the state equation.")
final class LeadCommand implements Command {
  @Mixin NetArgument file = new NetArgument();

  @Parameters(
      index = "1",
      paramLabel = "FIRST",
      description = "Transitions or globs, separated by commas.")
  String first = "";

  @Parameters(
      index = "2",
      paramLabel = "SECOND",
      description = "The transitions to compare them with.")
  String second = "";

  @Mixin Analysis analysis = new Analysis();

  @Override
  public int run(Console console) throws IOException {
    Effort effort = analysis.effort(console);
    Net net = file.read(console).net(effort);
    int[] ahead = NameList.require(net.transitions(), first);
    int[] behind = NameList.require(net.transitions(), second);
    Map<String, Optional<Long>> bounds = new LinkedHashMap<>();
    try (StateEquation equation = new StateEquation(net, PlaceBounds.of(net, effort))) {
      bounds.put("lead", equation.lead(ahead, behind, effort).map(Bound::value));
      bounds.put("lag", equation.lead(behind, ahead, effort).map(Bound::value));
      bounds.put(
          "synchronicDistance",
          equation.synchronicDistance(ahead, behind, effort).stream().boxed().findFirst());
    }
    if (analysis.json) {
      Json.print(
          console.out,
          json -> {
            for (Map.Entry<String, Optional<Long>> bound : bounds.entrySet()) {
              json.writeObjectField(bound.getKey(), bound.getValue().orElse(null));
            }
          });
    } else {
      bounds.forEach(
          (name, bound) ->
              console.out.println(
                  name.replace("Distance", " distance")
                      + ": "
                      + bound.map(value -> "at most " + value).orElse("no bound is known")));
    }
    return bounds.values().stream().allMatch(Optional::isPresent) ? Status.DONE : Status.UNKNOWN;
  }
}
