package org.semiflow.io;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.semiflow.io.Declarations.Partition;
import org.semiflow.net.InputException;
import org.semiflow.net.coloured.Amount;
import org.semiflow.net.coloured.Bag;
import org.semiflow.net.coloured.Colour;
import org.semiflow.net.coloured.Guard;
import org.semiflow.net.coloured.Relation;
import org.semiflow.net.coloured.Sort;
import org.semiflow.net.coloured.Term;

/**
 * Reads the terms of a symmetric net. The sort that the context expects, where it is known, settles
 * the range of a constant and whether a class of a partition stands for its members.
 */
final class TermReader {
  private static final int MAX_DEPTH = 1000;
  private static final int MAX_EXPANDED = 1_000_000;

  private final Declarations declared;
  private Map<String, Term> arguments = Map.of();
  private int depth;
  private int calls;
  private int expanded;

  TermReader(Declarations declared) {
    this.declared = declared;
  }

  /** What a label's {@code <structure>} holds. Its text is a comment, and is never interpreted. */
  static Element structure(Element label) {
    Element structure = label.child("structure");
    if (structure == null || structure.size() != 1) {
      throw label.fault("<" + label.name + "> needs a <structure> with one term; text is not read");
    }
    return structure.child(0);
  }

  Bag bag(Element element, @Nullable Sort expected) {
    Term term = term(element, expected);
    if (term instanceof Guard guard) {
      return new Colour.Truth(guard);
    } else if (term instanceof Bag bag) {
      return bag;
    }
    throw element.fault("<" + element.name + "> is a number, where colours are needed");
  }

  Guard guard(Element element) {
    Term term = term(element, Sort.BOOL);
    if (term instanceof Guard guard) {
      return guard;
    } else if (term instanceof Colour colour && colour.sort().equals(Sort.BOOL)) {
      return colour.is(new Colour.Constant(Sort.BOOL, 1));
    }
    throw element.fault("<" + element.name + "> is not a condition");
  }

  private Colour colour(Element element, @Nullable Sort expected) {
    if (bag(element, expected) instanceof Colour colour) {
      return colour;
    }
    throw element.fault("<" + element.name + "> is a multiset, where one colour is needed");
  }

  private Amount amount(Element element) {
    if (term(element, null) instanceof Amount amount) {
      return amount;
    }
    throw element.fault("<" + element.name + "> is not a number");
  }

  private Term term(Element element, @Nullable Sort expected) {
    if (++depth > MAX_DEPTH) {
      throw element.fault("a term is recursive, or nested more than " + MAX_DEPTH + " deep");
    } else if (calls > 0 && ++expanded > MAX_EXPANDED) {
      throw element.fault("named operators expand to more than " + MAX_EXPANDED + " terms");
    }
    try {
      return dispatch(element, expected);
    } catch (InputException e) {
      throw new Fault(element.line, e);
    } finally {
      depth--;
    }
  }

  private Term dispatch(Element e, @Nullable Sort expected) {
    return switch (e.name) {
      case "variable" -> variable(e);
      case "useroperator" -> userOperator(e, expected);
      case "dotconstant" ->
          expected != null && expected.size() == 1
              ? new Colour.Constant(expected, 0)
              : Colour.dot();
      case "booleanconstant" -> booleanConstant(e);
      case "finiteintrangeconstant" -> declared.integer(e, expected);
      case "successor" -> colour(operand(e, 0, 1), expected).successor();
      case "predecessor" -> colour(operand(e, 0, 1), expected).predecessor();
      case "partitionelementof" -> classOf(declared.partitionFor(e), operand(e, 0, 1));
      case "tuple" -> tuple(operands(e, 0), expected);
      case "all" -> Bag.all(declared.sortIn(e));
      case "empty" -> Bag.empty(declared.sortIn(e));
      case "add" -> sum(operands(e, 1), expected);
      case "subtract" -> difference(operands(e, 2), expected);
      case "numberof", "scalarproduct" -> scaled(operands(e, 1), expected);
      case "and", "or" -> junction(e);
      case "not" -> guard(operand(e, 0, 1)).not();
      case "imply" -> guard(operand(e, 0, 2)).not().or(guard(operand(e, 1, 2)));
      case "equality" -> compare(Relation.EQUAL, e);
      case "inequality" -> compare(Relation.UNEQUAL, e);
      case "lessthan", "lt", "ltp" -> compare(Relation.LESS, e);
      case "lessthanorequal", "leq" -> compare(Relation.AT_MOST, e);
      case "greaterthan", "gt", "gtp" -> compare(Relation.GREATER, e);
      case "greaterthanorequal", "geq" -> compare(Relation.AT_LEAST, e);
      case "contains" ->
          new Guard.Contains(bag(operand(e, 0, 2), null), bag(operand(e, 1, 2), null));
      case "numberconstant" ->
          new Amount.Literal(Numbers.integer(e.require("value"), "the constant", e.line));
      case "cardinality" -> new Amount.Cardinality(bag(operand(e, 0, 1), null));
      case "cardinalityof" ->
          new Amount.Multiplicity(bag(operand(e, 0, 2), null), colour(operand(e, 1, 2), null));
      case "addition" -> arithmetic(Amount.Operator.PLUS, e);
      case "subtraction" -> arithmetic(Amount.Operator.MINUS, e);
      case "mult" -> arithmetic(Amount.Operator.TIMES, e);
      case "div" -> arithmetic(Amount.Operator.DIVIDE, e);
      case "mod" -> arithmetic(Amount.Operator.MODULO, e);
      default -> throw Declarations.unsupported(e);
    };
  }

  private static List<Element> operands(Element operator, int least) {
    List<Element> operands = new ArrayList<>();
    for (Element child : operator.children()) {
      if (child.name.equals("subterm") && child.size() != 1) {
        throw child.fault("a <subterm> needs exactly one term");
      }
      operands.add(child.name.equals("subterm") ? child.child(0) : child);
    }
    if (operands.size() < least) {
      throw operator.fault("<" + operator.name + "> has too few operands");
    }
    return operands;
  }

  private static Element operand(Element operator, int index, int arity) {
    List<Element> operands = operands(operator, arity);
    if (operands.size() > arity) {
      throw operator.fault("<" + operator.name + "> has too many operands");
    }
    return operands.get(index);
  }

  private Term variable(Element use) {
    Term argument = arguments.get(use.require("refvariable"));
    if (argument == null) {
      return declared.variable(use);
    }
    countExpansion(argument, use);
    return argument;
  }

  /** An argument is shared, but is evaluated at each use. */
  private void countExpansion(Term term, Element use) {
    if (++expanded > MAX_EXPANDED) {
      throw use.fault("named operators expand to more than " + MAX_EXPANDED + " terms");
    }
    for (Term operand : term.operands()) {
      countExpansion(operand, use);
    }
  }

  private static Colour booleanConstant(Element constant) {
    String value = constant.require("value");
    return Sort.BOOL.colour(value.equals("1") ? "true" : value.equals("0") ? "false" : value);
  }

  private Term userOperator(Element use, @Nullable Sort expected) {
    Element operator = declared.operator(use);
    if (operator != null) {
      return call(operator, use, expected);
    }
    Colour.Constant constant = declared.constant(use);
    Partition partition = declared.partitionOfClass(use);
    if (partition == null || !partition.divided().equals(expected)) {
      return constant;
    }
    List<Bag> members = new ArrayList<>();
    for (int colour = 0; colour < partition.classOf().length; colour++) {
      if (partition.classOf()[colour] == constant.colour()) {
        members.add(new Colour.Constant(partition.divided(), colour));
      }
    }
    return new Bag.Sum(partition.divided(), members);
  }

  private Term call(Element operator, Element use, @Nullable Sort expected) {
    Element list = operator.child("parameter");
    List<Element> parameters = list == null ? List.of() : list.children("variabledecl");
    Map<String, Term> bound = new HashMap<>();
    for (int i = 0; i < parameters.size(); i++) {
      bound.put(parameters.get(i).require("id"), term(operand(use, i, parameters.size()), null));
    }
    Map<String, Term> outer = arguments;
    arguments = bound;
    calls++;
    Term body = term(operand(operator.requireChild("def"), 0, 1), expected);
    calls--;
    arguments = outer;
    return body;
  }

  private Colour classOf(Partition partition, Element member) {
    Colour colour = colour(member, partition.divided());
    if (!colour.sort().equals(partition.divided())) {
      throw member.fault("the partition does not divide the sort " + colour.sort());
    }
    return new Colour.Image(partition.classes(), partition.classOf(), colour);
  }

  private Bag tuple(List<Element> parts, @Nullable Sort expected) {
    if (parts.size() == 1) {
      return bag(parts.get(0), expected);
    }
    List<Sort> sorts = expected == null ? List.of() : expected.components();
    List<Bag> factors = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      factors.add(bag(parts.get(i), sorts.size() == parts.size() ? sorts.get(i) : null));
    }
    return Bag.product(factors);
  }

  private Bag sum(List<Element> parts, @Nullable Sort expected) {
    List<Bag> bags = new ArrayList<>();
    for (Element part : parts) {
      bags.add(bag(part, expected));
    }
    return bags.size() == 1 ? bags.get(0) : new Bag.Sum(bags.get(0).sort(), bags);
  }

  private Bag difference(List<Element> parts, @Nullable Sort expected) {
    return bag(parts.get(0), expected).minus(sum(parts.subList(1, parts.size()), expected));
  }

  /** Some tools leave out a multiplicity of 1, or list several colours after it. */
  private Bag scaled(List<Element> parts, @Nullable Sort expected) {
    if (parts.size() == 1) {
      return bag(parts.get(0), expected);
    }
    Amount amount = amount(parts.get(0));
    Bag bag = sum(parts.subList(1, parts.size()), expected);
    return amount instanceof Amount.Literal literal
        ? bag.times(literal.number())
        : new Bag.Scaled(amount, bag);
  }

  private Guard junction(Element operator) {
    List<Guard> guards = new ArrayList<>();
    for (Element operand : operands(operator, 1)) {
      guards.add(guard(operand));
    }
    return new Guard.Junction(operator.name.equals("and"), guards);
  }

  private Amount arithmetic(Amount.Operator operator, Element element) {
    return new Amount.Arithmetic(
        operator, amount(operand(element, 0, 2)), amount(operand(element, 1, 2)));
  }

  private Guard compare(Relation relation, Element operator) {
    Element first = operand(operator, 0, 2);
    Element second = operand(operator, 1, 2);
    Term left = comparand(first, second);
    Term right = comparand(second, first);
    if (left instanceof Colour a && right instanceof Colour b) {
      return new Guard.Compare(relation, a, b);
    } else if (left instanceof Amount a && right instanceof Amount b) {
      return new Guard.CompareAmounts(relation, a, b);
    } else if (left instanceof Bag a
        && right instanceof Bag b
        && (relation == Relation.EQUAL || relation == Relation.UNEQUAL)) {
      Guard same = new Guard.Contains(a, b).and(new Guard.Contains(b, a));
      return relation == Relation.EQUAL ? same : same.not();
    }
    throw operator.fault("the operands of <" + operator.name + "> cannot be compared");
  }

  /** A colour that is compared with a class of a partition stands for its own class. */
  private Term comparand(Element element, Element other) {
    if (element.name.equals("finiteintrangeconstant")) {
      // Integers are compared by value, so a bound may lie outside the range.
      long value = Numbers.integer(element.require("value"), "the constant", element.line);
      return new Colour.Constant(Sort.range(value, value), 0);
    }
    Term term = term(element, null);
    Partition partition = declared.partitionOfClass(other);
    if (partition != null
        && term instanceof Colour colour
        && colour.sort().equals(partition.divided())) {
      return new Colour.Image(partition.classes(), partition.classOf(), colour);
    }
    return term instanceof Guard guard ? new Colour.Truth(guard) : term;
  }
}
