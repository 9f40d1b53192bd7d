import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.semiflow.io.NetFiles;
import org.semiflow.logic.Formula;
import org.semiflow.logic.Formulas;
import org.semiflow.logic.Logic;
import org.semiflow.logic.Operator;
import org.semiflow.logic.PropertyFile;
import org.semiflow.logic.ltl.Automaton;
import org.semiflow.net.Effort;
import org.semiflow.net.Net;
import org.semiflow.net.NetBuilder;

/**
 * The Java half of {@code ltlcross}. Formulas are in Spot's syntax, over p0, p1 and so on.
 *
 * <p>{@code serve IN OUT} answers each formula in one pipe with HOA in the other. {@code measure
 * FILE DIRECTORY...} lists the negated LTL formulas of contest instances, and sums up our automata.
 */
public final class Translate {
  private static final Net NET = propositions(100);

  public static void main(String[] args) throws IOException {
    while (args[0].equals("serve")) {
      Formula formula = parse(Files.readString(Path.of(args[1])));
      Files.writeString(Path.of(args[2]), Automaton.of(formula, Effort.unlimited()).toHoa(NET));
    }
    List<String> lines = contestFormulas(List.of(args).subList(2, args.length));
    Files.write(Path.of(args[1]), lines);
    List<Formula> formulas = lines.stream().map(Translate::parse).toList();
    states(formulas);
    long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    int states = states(formulas);
    long nanos = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start;
    System.out.printf(
        "semiflow: %d states for %d formulas, %.2f ms each once warm%n",
        states, formulas.size(), nanos / 1e6 / formulas.size());
  }

  private static Net propositions(int count) {
    NetBuilder net = Net.builder("propositions");
    for (int i = 0; i < count; i++) {
      net.place("p" + i, 0);
    }
    return net.build();
  }

  private static Formula parse(String text) {
    return Formulas.ltl(text.replaceAll("\\b1\\b", "true").replaceAll("\\b0\\b", "false"), NET);
  }

  private static int states(List<Formula> formulas) {
    return formulas.stream().mapToInt(f -> Automaton.of(f, Effort.unlimited()).size()).sum();
  }

  private static List<String> contestFormulas(List<String> directories) {
    List<String> lines = new ArrayList<>();
    for (String directory : directories) {
      Net net = NetFiles.read(Path.of(directory, "model.pnml")).net();
      for (String file : List.of("LTLCardinality.xml", "LTLFireability.xml")) {
        for (var entry : PropertyFile.read(Path.of(directory, file), Logic.LTL).resolve(net)) {
          lines.add(abstracted(Formula.not(entry.formula()), new HashMap<>()));
        }
      }
    }
    return lines;
  }

  /** The formula with a proposition for each atom. */
  private static String abstracted(Formula formula, Map<Formula, String> atoms) {
    if (formula.is(Operator.ATOM)) {
      return atoms.computeIfAbsent(formula, atom -> "p" + atoms.size());
    }
    String symbol = formula.operator().symbol();
    return formula.operands().stream()
        .map(operand -> "(" + abstracted(operand, atoms) + ")")
        .collect(Collectors.joining(symbol, formula.operands().size() == 1 ? symbol : "", ""));
  }
}
