package org.semiflow.logic;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.semiflow.logic.Syntax.Kind;
import org.semiflow.net.InputException;

/** Reads the text syntax by recursive descent, one method for each level of precedence. */
final class Parser {
  private static final Set<String> PREFIXES =
      Set.of("A", "E", "X", "F", "G", "AX", "AF", "AG", "EX", "EF", "EG", "GF", "FG");
  private static final Set<String> INFIXES = Set.of("U", "R", "W");
  private static final Set<String> KEYWORDS =
      Set.of("true", "false", "deadlock", "enabled", "sum", "forall", "exists");
  private static final List<String> RELATIONS = List.of("<=", ">=", "==", "!=", "<", ">", "=");

  private final String text;
  private final Syntax.Faults faults;
  private final int end;
  private int at;
  private int depth;

  /** Directly inside square brackets, U, R and W bind loosest. */
  private boolean bracketed;

  private Parser(String text, int start, int end, Syntax.Faults faults) {
    this.text = text;
    this.at = start;
    this.end = end;
    this.faults = faults;
  }

  static Syntax parse(String text, Syntax.Faults faults) {
    return parse(text, 0, text.length(), faults);
  }

  /** Reads a part of the text, which ends with a line or with the text. */
  static Syntax parse(String text, int start, int end, Syntax.Faults faults) {
    Parser parser = new Parser(text, start, end, faults);
    Syntax syntax = parser.implication();
    if (parser.position() < end) {
      throw parser.expected("an operator or the end of the formula");
    }
    return syntax;
  }

  static boolean isPlainName(String name) {
    for (int i = 0; i < name.length(); i++) {
      if (!isNamePart(name.charAt(i))) {
        return false;
      }
    }
    return !name.isEmpty()
        && isNameStart(name.charAt(0))
        && !PREFIXES.contains(name)
        && !INFIXES.contains(name)
        && !KEYWORDS.contains(name);
  }

  private static boolean isNameStart(char c) {
    return Character.isLetter(c) || c == '_';
  }

  private static boolean isNamePart(char c) {
    return Character.isLetterOrDigit(c) || c == '_' || c == '.';
  }

  private Syntax implication() {
    Syntax left = junction(Operator.OR);
    int position = position();
    if (accept("->")) {
      return Syntax.apply(Operator.IMPLIES, List.of(left, nested(this::implication)), position);
    }
    return accept("<->")
        ? Syntax.of(Kind.IFF, "", List.of(left, nested(this::implication)), position)
        : left;
  }

  private Syntax junction(Operator operator) {
    int position = position();
    List<Syntax> operands = new ArrayList<>();
    do {
      operands.add(operator == Operator.OR ? junction(Operator.AND) : until());
    } while (accept(operator.symbol().repeat(2)) || accept(operator.symbol()));
    return operands.size() == 1 ? operands.get(0) : Syntax.apply(operator, operands, position);
  }

  private Syntax until() {
    Syntax left = unary();
    return bracketed ? left : infix(left, this::until);
  }

  private Syntax infix(Syntax left, Supplier<Syntax> right) {
    int position = position();
    if (!INFIXES.contains(peekWord(false))) {
      return left;
    }
    return Syntax.apply(operator(text.charAt(at++)), List.of(left, nested(right)), position);
  }

  private Syntax unary() {
    int position = position();
    if (accept("!")) {
      return Syntax.apply(Operator.NOT, List.of(nested(this::unary)), position);
    }
    String word = peekWord(false);
    at += word.length();
    if (word.equals("forall") || word.equals("exists")) {
      return nested(() -> binder(word.equals("forall") ? Operator.AND : Operator.OR));
    }
    if (PREFIXES.contains(word) && startsOperand()) {
      Syntax syntax = nested(this::unary);
      for (int i = word.length() - 1; i >= 0; i--) {
        syntax = Syntax.apply(operator(word.charAt(i)), List.of(syntax), position);
      }
      return syntax;
    }
    at = position;
    return comparison();
  }

  /** Tells the operator {@code F} from a place of that name. */
  private boolean startsOperand() {
    String word = peekWord(false);
    if (!word.isEmpty()) {
      return !INFIXES.contains(word);
    }
    return at < end && "([!\"-".indexOf(text.charAt(at)) >= 0 && !sees("!=") && !sees("->");
  }

  private Syntax binder(Operator junction) {
    int position = position();
    String variable = peekWord(false);
    if (!isPlainName(variable)) {
      throw expected("a variable");
    }
    at += variable.length();
    List<Syntax> operands = new ArrayList<>();
    if (peekWord(false).equals("in")) {
      at += 2;
      operands.add(number());
      expect("..");
      operands.add(number());
    }
    if (accept(",")) {
      operands.add(0, nested(() -> binder(junction)));
    } else {
      expect(":");
      operands.add(0, implication());
    }
    return new Syntax(Kind.BIND, junction, variable, operands, position);
  }

  private Syntax comparison() {
    Syntax left = sum();
    int position = position();
    for (String relation : RELATIONS) {
      if (!sees("<->") && accept(relation)) {
        return Syntax.of(Kind.COMPARE, relation, List.of(left, sum()), position);
      }
    }
    return left;
  }

  private Syntax sum() {
    int position = position();
    List<Syntax> terms = new ArrayList<>();
    do {
      boolean minus = !sees("->") && accept("-");
      Syntax term = product();
      terms.add(minus ? Syntax.of(Kind.MINUS, "", List.of(term), term.position()) : term);
    } while (accept("+") || (sees("-") && !sees("->")));
    return terms.size() == 1 ? terms.get(0) : Syntax.of(Kind.PLUS, "", terms, position);
  }

  private Syntax product() {
    Syntax left = primary();
    int position = position();
    if (!accept("*")) {
      return left;
    }
    if (!startsOperand()) {
      throw faults.at(position, "expected a factor after '*'; a glob goes in sum( ) or quotes");
    }
    return Syntax.of(Kind.TIMES, "", List.of(left, nested(this::product)), position);
  }

  private Syntax primary() {
    int position = position();
    if (accept("(") || accept("[")) {
      boolean outer = bracketed;
      bracketed = text.charAt(position) == '[';
      Syntax inner = infix(nested(this::implication), this::implication);
      expect(bracketed ? "]" : ")");
      bracketed = outer;
      return inner;
    }
    String word = peekWord(false);
    if (!word.isEmpty() && word.chars().allMatch(Character::isDigit)) {
      return number();
    }
    if (!KEYWORDS.contains(word)) {
      return name(false);
    }
    at += word.length();
    return switch (word) {
      case "true", "false" -> Syntax.of(Kind.CONSTANT, word, List.of(), position);
      case "deadlock" -> Syntax.of(Kind.DEADLOCK, "", List.of(), position);
      case "enabled" -> Syntax.of(Kind.ENABLED, "", names(), position);
      case "sum" -> Syntax.of(Kind.TOKENS, "", names(), position);
      default -> throw faults.at(position, "expected a place or a number, found '" + word + "'");
    };
  }

  private List<Syntax> names() {
    expect("(");
    List<Syntax> names = new ArrayList<>();
    if (!sees(")")) {
      do {
        names.add(name(true));
      } while (accept(","));
    }
    expect(")");
    return names;
  }

  private Syntax name(boolean glob) {
    int position = position();
    if (!accept("\"")) {
      String word = peekWord(glob);
      if (word.isEmpty()) {
        throw expected(glob ? "a name" : "a name, a number or '('");
      }
      at += word.length();
      return Syntax.of(Kind.NAME, word, List.of(), position);
    }
    StringBuilder name = new StringBuilder();
    for (; at < end && text.charAt(at) != '"'; at++) {
      at += text.startsWith("\\\"", at) || text.startsWith("\\\\", at) ? 1 : 0;
      name.append(text.charAt(at));
    }
    if (at++ == end) {
      throw faults.at(position, "this quote is never closed");
    }
    return Syntax.of(Kind.NAME, name.toString(), List.of(), position);
  }

  private Syntax number() {
    int start = position();
    while (at < end && Character.isDigit(text.charAt(at))) {
      at++;
    }
    if (at == start) {
      throw expected("a number");
    }
    return Syntax.of(Kind.NUMBER, text.substring(start, at), List.of(), start);
  }

  /** The name or keyword that comes next, with its placeholders; empty if there is none. */
  private String peekWord(boolean glob) {
    boolean braced = false;
    int stop = position();
    for (; stop < end; stop++) {
      char c = text.charAt(stop);
      braced |= c == '{';
      if (!braced && !isNamePart(c) && !(glob && (c == '*' || c == '?'))) {
        break;
      }
      braced &= c != '}';
    }
    return text.substring(at, stop);
  }

  private static Operator operator(char symbol) {
    for (Operator operator : Operator.values()) {
      if (operator.symbol().indexOf(symbol) == 0) {
        return operator;
      }
    }
    throw new IllegalArgumentException("no operator " + symbol);
  }

  private Syntax nested(Supplier<Syntax> part) {
    if (++depth > Syntax.MAX_DEPTH) {
      throw faults.at(position(), Syntax.TOO_DEEP);
    }
    Syntax syntax = part.get();
    depth--;
    return syntax;
  }

  /** Skips blanks, and gives the offset of the next token. */
  private int position() {
    while (at < end && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
    return at;
  }

  private boolean sees(String token) {
    return text.startsWith(token, position());
  }

  private boolean accept(String token) {
    boolean seen = sees(token);
    at += seen ? token.length() : 0;
    return seen;
  }

  private void expect(String token) {
    if (!accept(token)) {
      throw expected("'" + token + "'");
    }
  }

  private InputException expected(String what) {
    String word = peekWord(false);
    if (at == end) {
      return faults.at(at, "expected " + what + ", but the formula ends");
    }
    String found = word.isEmpty() ? Character.toString(text.codePointAt(at)) : word;
    return faults.at(at, "expected " + what + ", found '" + found + "'");
  }
}
