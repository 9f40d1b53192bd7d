package org.semiflow.io.language;

import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Lets a model's properties use its constants, and the spellings of its expressions. */
final class Claims {
  private static final Map<String, String> OPERATORS = Map.of("and", "&", "or", "|", "not", "!");
  private static final Pattern HEAD = Pattern.compile("(ctl|ltl|max)[^:]*+:|\\w++\\s*+[\\w-]*+");
  private static final Pattern PART =
      Pattern.compile(
          "\"[^\"]*+\"|(?<=[=<>])\\s*+(?<truth>true|false)\\b|(?<=\\w)(?<!\\b[AE])(?<indices>(?:\\[[\\w*+\\-, ]++])++)|\\{(?<hole>[^}]*+)}|(?<![\\w.])(?![AEFGXURW]++\\b)(?<word>\\w++)(?!\\.\\w)");

  private Claims() {}

  /** The same claim in the syntax of formulas. A temporal operator wins over a constant. */
  static String translate(String claim, Map<String, Long> constants) {
    Matcher head = HEAD.matcher(claim);
    int start = head.lookingAt() ? head.end() : 0;
    Matcher parts = PART.matcher(claim.substring(start));
    return claim.substring(0, start)
        + parts.replaceAll(any -> Matcher.quoteReplacement(part(parts, constants)));
  }

  private static String part(Matcher found, Map<String, Long> constants) {
    if (found.group("truth") != null) {
      return found.group("truth").equals("true") ? " 1" : " 0";
    } else if (found.group("indices") != null) {
      return Pattern.compile("[^\\[\\],]+")
          .matcher(found.group())
          .results()
          .map(index -> index.group().replace(" ", ""))
          .map(
              index ->
                  "_"
                      + Objects.toString(
                          constants.get(index),
                          index.matches("\\d+|\\*") ? index : "{" + index + "}"))
          .collect(Collectors.joining());
    }
    String word = found.group(found.group("hole") == null ? "word" : "hole");
    return word == null
        ? found.group()
        : Objects.toString(constants.get(word), OPERATORS.getOrDefault(word, found.group()));
  }
}
