package org.semiflow.experiments;

import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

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

  /** A number with an exponent agrees with another that rounds to it. */
  static boolean agree(String one, String other) {
    String number = "\\+?\\d{1,9999}(\\.\\d{1,99})?([eE]\\+?\\d{1,5})?";
    if (!one.matches(number) || !other.matches(number)) {
      return one.replace("+", "").equalsIgnoreCase(other.replace("+", ""));
    }
    BigDecimal slack =
        Stream.of(one, other)
            .filter(text -> text.matches(".*[eE].*"))
            .map(text -> new BigDecimal(text).ulp())
            .reduce(BigDecimal.ZERO, BigDecimal::max);
    return new BigDecimal(one).subtract(new BigDecimal(other)).abs().compareTo(slack) <= 0;
  }
}
