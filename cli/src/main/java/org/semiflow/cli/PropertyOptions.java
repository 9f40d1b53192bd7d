package org.semiflow.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.semiflow.logic.PropertyFile;
import org.semiflow.net.InputException;
import org.semiflow.net.Model;
import org.semiflow.verifier.Declared;
import org.semiflow.verifier.Property;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The properties of {@code check}, in the order that they were typed. */
final class PropertyOptions {
  private static final List<Property.Kind> DEFAULTS =
      List.of(
          Property.Kind.DEADLOCK_FREE,
          Property.Kind.BOUNDED,
          Property.Kind.QUASI_LIVE,
          Property.Kind.LIVE,
          Property.Kind.REVERSIBLE);

  @CommandLine.Spec(CommandLine.Spec.Target.MIXEE)
  CommandLine.Model.@Nullable CommandSpec spec;

  @Option(names = "--deadlock-free", description = "Some transition can always fire.")
  boolean deadlockFree;

  @Option(
      names = "--mutex",
      paramLabel = "A,B,...",
      description = "These places, or globs, together never hold two tokens.")
  List<String> mutex = new ArrayList<>();

  @Option(names = "--safe", description = "No place ever holds two tokens.")
  boolean safe;

  @Option(names = "--bounded", description = "No place grows without bound.")
  boolean bounded;

  @Option(names = "--quasi-live", description = "Each transition can fire.")
  boolean quasiLive;

  @Option(
      names = "--live",
      arity = "0..1",
      paramLabel = "GLOB",
      fallbackValue = "*",
      preprocessor = NotTheNet.class,
      description = "Each transition, or each of these, can always fire again.")
  List<String> live = new ArrayList<>();

  @Option(names = "--reversible", description = "The initial marking can always be reached again.")
  boolean reversible;

  @Option(names = "--home", description = "Some one marking can always be reached.")
  boolean home;

  @Option(
      names = "--sound",
      description =
          "A workflow net can always complete, completes properly, and has no dead transition.")
  boolean sound;

  @Option(names = "--stable", description = "Some place never changes.")
  boolean stable;

  @Option(names = "--ctl", paramLabel = "FORMULA", description = "Such as 'AG EF idle'.")
  List<String> ctl = new ArrayList<>();

  @Option(
      names = "--ltl",
      paramLabel = "FORMULA",
      description = "Such as 'G (request -> F grant)'.")
  List<String> ltl = new ArrayList<>();

  @Option(
      names = "--max",
      paramLabel = "EXPRESSION",
      description = "The greatest value of a sum, such as 'p + 2*q'.")
  List<String> max = new ArrayList<>();

  @Option(
      names = "--properties",
      paramLabel = "FILE",
      description = "Named properties, as text or the contest's XML.")
  List<String> files = new ArrayList<>();

  @Option(
      names = "--final",
      paramLabel = "PREDICATE",
      description = "Dead markings that are proper ends, not deadlocks.")
  String properEnd = "";

  @Option(
      names = "--fair",
      paramLabel = "weak|strong[:GLOB,...]",
      description = "For LTL, count only runs that are fair to all transitions, or to these.")
  List<String> fair = new ArrayList<>();

  /** Keeps {@code --live net.pnml} from taking the net for a glob. */
  static final class NotTheNet implements CommandLine.IParameterPreprocessor {
    @Override
    @SuppressWarnings("JdkObsolete") // picocli's signature
    public boolean preprocess(
        java.util.Stack<String> args,
        CommandLine.Model.CommandSpec command,
        CommandLine.Model.ArgSpec option,
        Map<String, Object> info) {
      boolean netGiven = !command.positionalParameters().get(0).originalStringValues().isEmpty();
      if (!netGiven
          && !args.isEmpty()
          && " ".equals(info.get("separator"))
          && (args.peek().equals("-") || new java.io.File(args.peek()).isFile())) {
        args.push("*");
      }
      return false;
    }
  }

  /** The properties, or the default ones. */
  List<Property> properties(Model model, boolean timed) {
    Property.Fair fairness = fair.isEmpty() ? Declared.fairness(model) : Property.Fair.parse(fair);
    Map<String, Iterator<String>> values =
        Map.of(
            "mutex",
            mutex.iterator(),
            "live",
            live.iterator(),
            "ctl",
            ctl.iterator(),
            "ltl",
            ltl.iterator(),
            "max",
            max.iterator(),
            "properties",
            files.iterator());
    List<Property> properties = new ArrayList<>();
    for (CommandLine.Model.OptionSpec option :
        Objects.requireNonNull(spec).commandLine().getParseResult().matchedOptions()) {
      String word = option.longestName().substring(2);
      Iterator<String> given = values.get(word);
      String value = given == null ? "" : given.next();
      if (given != null && value.isBlank()) {
        throw new InputException("--" + word + " needs a value");
      } else if (word.equals("properties")) {
        properties.addAll(Property.of(PropertyFile.read(Path.of(value)), fairness, model));
      }
      for (Property.Kind kind : Property.Kind.values()) {
        if (kind.word().equals(word)) {
          properties.add(
              property(
                  kind, kind == Property.Kind.LIVE && value.equals("*") ? "" : value, fairness));
        }
      }
    }
    if (properties.isEmpty() && files.isEmpty()) {
      Declared.claims(model, fairness)
          .forEach(
              claim ->
                  properties.add(
                      claim.kind() == Property.Kind.DEADLOCK_FREE && !properEnd.isEmpty()
                          ? property(claim.kind(), "", fairness)
                          : claim));
    }
    if (properties.isEmpty() && files.isEmpty()) {
      DEFAULTS.stream()
          .filter(kind -> !timed || kind != Property.Kind.REVERSIBLE)
          .filter(
              kind ->
                  model.specification().ended().isEmpty()
                      || (kind != Property.Kind.LIVE && kind != Property.Kind.REVERSIBLE))
          .forEach(kind -> properties.add(property(kind, "", fairness)));
    }
    requireUse(
        properties,
        !properEnd.isEmpty(),
        Property.Kind.DEADLOCK_FREE,
        "--final applies only to --deadlock-free");
    requireUse(
        properties, !fair.isEmpty(), Property.Kind.LTL, "--fair applies only to LTL formulas");
    Declared.assertions(model).ifPresent(properties::add);
    return properties;
  }

  private Property property(Property.Kind kind, String value, Property.Fair fairness) {
    return Property.of(
        kind,
        kind == Property.Kind.DEADLOCK_FREE ? properEnd : value,
        kind == Property.Kind.LTL ? fairness : Property.Fair.NONE);
  }

  private static void requireUse(
      List<Property> properties, boolean given, Property.Kind kind, String fault) {
    if (given && properties.stream().noneMatch(property -> property.kind() == kind)) {
      throw new InputException(fault);
    }
  }
}
