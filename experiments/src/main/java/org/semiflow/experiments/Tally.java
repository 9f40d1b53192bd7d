package org.semiflow.experiments;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The answers of a campaign, question by question, beside what was expected. */
public final class Tally {
  /**
   * One question about one model.
   *
   * @param expected the right answer, or empty
   * @param answers by configuration, the different answers that its runs gave
   */
  public record Question(
      String model,
      String command,
      String question,
      String expected,
      Map<String, Set<String>> answers) {
    public boolean isWrong(String configuration) {
      return !expected.isEmpty()
          && answers.getOrDefault(configuration, Set.of()).stream()
              .anyMatch(answer -> !agree(answer, expected));
    }

    public boolean isDisputed() {
      List<String> all = answers.values().stream().flatMap(Set::stream).toList();
      return all.stream().anyMatch(answer -> !agree(answer, all.get(0)));
    }
  }

  private Tally() {}

  /** The questions in the order of the campaign, whatever the order in which runs ended. */
  public static List<Question> of(Campaign campaign, List<Outcome> outcomes) {
    Map<List<String>, Map<String, Question>> questions = new LinkedHashMap<>();
    for (Outcome outcome : outcomes) {
      Map<String, Question> own =
          questions.computeIfAbsent(
              List.of(outcome.model(), outcome.command()), absent -> new TreeMap<>());
      Map<String, String> expected = campaign.expected().getOrDefault(outcome.model(), Map.of());
      outcome
          .answers()
          .forEach(
              (name, answer) ->
                  own.computeIfAbsent(
                          name,
                          absent ->
                              new Question(
                                  outcome.model(),
                                  outcome.command(),
                                  name,
                                  expected.getOrDefault(name, "").replaceFirst("^\\?$", ""),
                                  new LinkedHashMap<>()))
                      .answers
                      .computeIfAbsent(outcome.configuration(), absent -> new TreeSet<>())
                      .add(answer));
    }
    return questions.values().stream().flatMap(own -> own.values().stream()).toList();
  }

  /** The expected answers that no run gave, of the models that were run. */
  public static List<String> unchecked(Campaign campaign, List<Outcome> outcomes) {
    Map<String, Set<String>> answered = new LinkedHashMap<>();
    outcomes.forEach(
        outcome ->
            answered
                .computeIfAbsent(outcome.model(), absent -> new HashSet<>())
                .addAll(outcome.answers().keySet()));
    return answered.entrySet().stream()
        .flatMap(
            model ->
                campaign.expected().getOrDefault(model.getKey(), Map.of()).keySet().stream()
                    .filter(name -> !model.getValue().contains(name))
                    .sorted()
                    .map(name -> name + " of " + model.getKey()))
        .toList();
  }

  /** A number with an exponent agrees with another that rounds to it. */
  static boolean agree(String one, String other) {
    String number = "\\+?\\d{1,9999}(\\.\\d{1,99})?([eE]\\+?\\d{1,5})?";
    if (!one.matches(number) || !other.matches(number)) {
      return one.replace("+", "").equalsIgnoreCase(other.replace("+", ""));
    }
    return roundsTo(one, other) || roundsTo(other, one);
  }

  private static boolean roundsTo(String exact, String rough) {
    BigDecimal wanted = new BigDecimal(rough);
    MathContext digits = new MathContext(rough.matches(".*[eE].*") ? wanted.precision() : 0);
    return new BigDecimal(exact, digits).compareTo(wanted) == 0;
  }
}
