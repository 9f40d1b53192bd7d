package org.semiflow.io.language;

import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.semiflow.net.InputException;
import org.semiflow.net.Spelling;

/** The tokens of a model's text, one at a time. Line ends count as spaces. */
final class Tokens {
  private static final int MOST_DEPTH = 200;
  private static final Set<String> PAIRS =
      Set.of(":=", "==", "!=", "<=", ">=", "->", "..", "&&", "||");
  private static final Set<String> KEYWORDS =
      Set.of(
          "const",
          "place",
          "transition",
          "var",
          "process",
          "for",
          "in",
          "if",
          "else",
          "while",
          "loop",
          "break",
          "either",
          "or",
          "and",
          "not",
          "atomic",
          "await",
          "assert",
          "skip",
          "rest",
          "true",
          "false",
          "all",
          "any",
          "nothing");

  /** A word, number or sign, and where it starts. The last token is empty. */
  record Token(String text, int start, int line) {
    boolean isWord() {
      return !text.isEmpty() && (Character.isLetter(text.charAt(0)) || text.charAt(0) == '_');
    }
  }

  private final String file;
  private final String text;
  private int at;
  private int line = 1;
  private int previousEnd;
  private int depth;
  private Token next;

  Tokens(String file, String text) {
    this.file = file;
    this.text = text.replace("\r\n", "\n").replace('\r', '\n');
    next = scan();
  }

  private Token scan() {
    for (boolean comment = false; at < text.length(); at++) {
      char c = text.charAt(at);
      comment = c != '\n' && (comment || c == '#' || text.startsWith("//", at));
      if (!comment
          && !Character.isWhitespace(c)
          && !Character.isSpaceChar(c)
          && c != '\uFEFF'
          && c != ';') {
        break;
      }
      line += c == '\n' ? 1 : 0;
    }
    int start = at;
    while (at < text.length()
        && (Character.isLetterOrDigit(text.charAt(at)) || text.charAt(at) == '_')) {
      at++;
    }
    if (at == start && at < text.length()) {
      at += PAIRS.contains(text.substring(at, Math.min(text.length(), at + 2))) ? 2 : 1;
    }
    return new Token(text.substring(start, at), start, line);
  }

  Token peek() {
    return next;
  }

  boolean sees(String expected) {
    return next.text.equals(expected);
  }

  /** The token after the next. */
  Token second() {
    int position = at;
    int oldLine = line;
    Token second = scan();
    at = position;
    line = oldLine;
    return second;
  }

  Token take() {
    Token taken = next;
    previousEnd = at;
    next = scan();
    return taken;
  }

  boolean accept(String expected) {
    return sees(expected) && take().text.equals(expected);
  }

  void expect(String expected) {
    if (!accept(expected)) {
      throw expected("'" + expected + "'");
    }
  }

  Token name() {
    if (!next.isWord() || KEYWORDS.contains(next.text)) {
      throw expected("a name");
    }
    return take();
  }

  /** Parses something that may nest. */
  <T> T nested(Supplier<T> parser) {
    if (++depth > MOST_DEPTH) {
      throw fault(next, "this is nested more than " + MOST_DEPTH + " deep");
    }
    T parsed = parser.get();
    depth--;
    return parsed;
  }

  /** The text from a token up to the last one taken, on one line. */
  String since(Token first) {
    return withoutComments(text.substring(first.start, previousEnd)).replaceAll("\\s+", " ");
  }

  private static String withoutComments(String text) {
    return text.replaceAll("(#|//).*", "");
  }

  /** Takes the text that a pattern matches at the next token; empty if it does not. */
  String takeMatching(Pattern pattern) {
    Matcher found = pattern.matcher(text).region(next.start, text.length());
    return found.lookingAt() ? takeUpTo(found.end()) : "";
  }

  /** Takes the rest of this line, and the lines below it that are indented further. */
  String takeParagraph() {
    int indent = column(next) - 1;
    int end = endOfLine(next.start);
    while (end < text.length()
        && text.substring(end + 1, endOfLine(end + 1))
                .chars()
                .takeWhile(Character::isWhitespace)
                .count()
            > indent) {
      end = endOfLine(end + 1);
    }
    return withoutComments(takeUpTo(end)).strip();
  }

  private int endOfLine(int position) {
    int end = text.indexOf('\n', position);
    return end < 0 ? text.length() : end;
  }

  private String takeUpTo(int end) {
    String taken = text.substring(next.start, end);
    at = end;
    line = next.line + (int) taken.chars().filter(c -> c == '\n').count();
    take();
    return taken;
  }

  private int column(Token token) {
    return token.start - text.lastIndexOf('\n', token.start - 1);
  }

  InputException expected(String what) {
    return fault(
        next,
        "expected "
            + what
            + ", found "
            + (next.text.isEmpty() ? "the end" : "'" + next.text + "'"));
  }

  InputException fault(Token token, String cause) {
    return new InputException(file, token.line, Spelling.pointAt(text, token.start, cause));
  }
}
