package org.semiflow.dataflow.rewrite;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.semiflow.net.InputException;
import org.semiflow.net.Spelling;
import org.semiflow.performance.Delay;

/** Reads an {@link Expression} by precedence climbing, and checks its types as it goes. */
final class ExpressionParser {
  private static final int MOST_TOKENS = 500;
  private static final Pattern TOKEN =
      Pattern.compile(
          "\\d++(?:\\.\\d++)?(?:[eE][-+]?\\d++)?|\\w++|'[^']*+'|\"[^\"]*+\"|[<>=!]=|&&|\\|\\||\\S");
  private static final List<List<String>> LEVELS =
      List.of(
          List.of("or", "||"),
          List.of("and", "&&"),
          List.of("==", "!=", "<", "<=", ">", ">="),
          List.of("+", "-"),
          List.of("*", "/", "%"));
  private static final int COMPARISONS = 2;

  private final Deque<String> tokens = new ArrayDeque<>();
  private final Map<String, Expression> names;

  private ExpressionParser(String text, Map<String, Expression> names) {
    TOKEN
        .matcher(text)
        .results()
        .limit(MOST_TOKENS + 1)
        .forEach(token -> tokens.add(token.group()));
    InputException.require(
        tokens.size() <= MOST_TOKENS, "an expression has at most " + MOST_TOKENS + " symbols");
    this.names = new TreeMap<>(names);
    this.names.put("true", Expression.constant(Type.BOOLEAN, true));
    this.names.put("false", Expression.constant(Type.BOOLEAN, false));
  }

  static Expression parse(String text, Map<String, Expression> names) {
    ExpressionParser parser = new ExpressionParser(text, names);
    Expression whole = parser.choice();
    InputException.require(
        parser.tokens.isEmpty(), "'" + parser.tokens.peek() + "' is out of place");
    return whole;
  }

  private boolean accept(String token) {
    return token.equals(tokens.peek()) && tokens.remove(token);
  }

  private void expect(String token) {
    InputException.require(accept(token), "'" + token + "' is missing");
  }

  private Expression choice() {
    Expression test = binary(0);
    if (!accept("?")) {
      return test;
    }
    Expression then = choice();
    expect(":");
    return test.choose(then, choice());
  }

  private Expression binary(int level) {
    if (level == LEVELS.size()) {
      return unary();
    } else if (level == COMPARISONS && accept("not")) {
      return binary(level).not();
    }
    Expression left = binary(level + 1);
    while (!tokens.isEmpty() && LEVELS.get(level).contains(tokens.peek())) {
      left = left.infix(tokens.remove(), binary(level + 1));
    }
    return left;
  }

  private Expression unary() {
    if (accept("-")) {
      return Expression.constant(Type.NUMBER, 0.0).infix("-", unary());
    } else if (accept("!")) {
      return unary().not();
    }
    Expression value = primary();
    while (accept("[")) {
      value = value.part(Delay.number(next()));
      expect("]");
    }
    return value;
  }

  private String next() {
    InputException.require(!tokens.isEmpty(), "the expression ends too early");
    return tokens.remove();
  }

  private Expression primary() {
    String token = next();
    char first = token.charAt(0);
    if (first == '(' || first == '[') {
      List<Expression> parts = list(first == '(' ? ")" : "]");
      return first == '(' && parts.size() == 1
          ? parts.get(0)
          : Expression.gathered(first == '[', parts);
    } else if (Character.isDigit(first)) {
      return Expression.constant(Type.NUMBER, Delay.number(token));
    } else if (token.length() > 1 && (first == '\'' || first == '"')) {
      return Expression.constant(Type.TEXT, token.substring(1, token.length() - 1));
    }
    InputException.require(Character.isLetter(first), "'" + token + "' is out of place");
    return accept("(")
        ? Expression.call(token, list(")"))
        : Spelling.find("variable", token, names);
  }

  private List<Expression> list(String end) {
    List<Expression> parts = new ArrayList<>();
    do {
      parts.add(choice());
    } while (accept(","));
    expect(end);
    return parts;
  }
}
