package org.semiflow.dataflow.rewrite;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import org.semiflow.net.InputException;
import org.semiflow.net.Numerals;
import org.semiflow.net.Spelling;

/** A typed expression over a value {@code x} and a state {@code c}. It is pure and total. */
record Expression(Type type, BinaryOperator<Object> body) {
  static Expression constant(Type type, Object value) {
    return new Expression(type, (x, c) -> value);
  }

  /** Refuses any other type; {@code user} is what needs this one. */
  Expression as(Type wanted, String user) {
    InputException.require(type.equals(wanted), user + " needs " + wanted + ", and gets " + type);
    return this;
  }

  private double number(Object x, Object c) {
    return (Double) body.apply(x, c);
  }

  private boolean holds(Object x, Object c) {
    return (Boolean) body.apply(x, c);
  }

  static Expression gathered(boolean list, List<Expression> parts) {
    parts.forEach(part -> part.as(list ? parts.get(0).type : part.type, "a list"));
    return new Expression(
        list
            ? Type.listOf(parts.get(0).type)
            : Type.tuple(parts.stream().map(Expression::type).toList()),
        (x, c) -> parts.stream().map(part -> part.body.apply(x, c)).toList());
  }

  Expression part(double index) {
    InputException.require(
        !type.isList() && index % 1 == 0 && index < type.parts().size(),
        type + " has no part " + Numerals.real(index));
    return new Expression(
        type.parts().get((int) index), (x, c) -> Term.part(body.apply(x, c), (int) index));
  }

  Expression choose(Expression then, Expression otherwise) {
    as(Type.BOOLEAN, "'?'");
    otherwise.as(then.type, "':'");
    return new Expression(then.type, (x, c) -> (holds(x, c) ? then : otherwise).body.apply(x, c));
  }

  Expression not() {
    as(Type.BOOLEAN, "'not'");
    return new Expression(Type.BOOLEAN, (x, c) -> !holds(x, c));
  }

  Expression infix(String operator, Expression right) {
    boolean logical = List.of("and", "or", "&&", "||").contains(operator);
    Type operands =
        logical
            ? Type.BOOLEAN
            : operator.equals("==") || operator.equals("!=") ? type : Type.NUMBER;
    as(operands, "'" + operator + "'");
    right.as(operands, "'" + operator + "'");
    // Adding 0 turns -0 into 0, so that equal numbers are equal objects.
    return switch (operator) {
      case "and", "&&" -> new Expression(Type.BOOLEAN, (x, c) -> holds(x, c) && right.holds(x, c));
      case "or", "||" -> new Expression(Type.BOOLEAN, (x, c) -> holds(x, c) || right.holds(x, c));
      case "==" ->
          new Expression(Type.BOOLEAN, (x, c) -> body.apply(x, c).equals(right.body.apply(x, c)));
      case "!=" -> infix("==", right).not();
      case "<" -> new Expression(Type.BOOLEAN, (x, c) -> number(x, c) < right.number(x, c));
      case "<=" -> new Expression(Type.BOOLEAN, (x, c) -> number(x, c) <= right.number(x, c));
      case ">" -> right.infix("<", this);
      case ">=" -> right.infix("<=", this);
      case "+" -> arithmetic(right, Double::sum);
      case "-" -> arithmetic(right, (a, b) -> a - b);
      case "*" -> arithmetic(right, (a, b) -> a * b);
      case "/" -> arithmetic(right, (a, b) -> a / b);
      default -> arithmetic(right, (a, b) -> a - b * Math.floor(a / b));
    };
  }

  private Expression arithmetic(Expression right, DoubleBinaryOperator operator) {
    return new Expression(
        Type.NUMBER, (x, c) -> operator.applyAsDouble(number(x, c), right.number(x, c)) + 0.0);
  }

  static Expression call(String name, List<Expression> arguments) {
    Map<String, DoubleUnaryOperator> scalars =
        Map.of(
            "sqrt",
            Math::sqrt,
            "abs",
            Math::abs,
            "floor",
            Math::floor,
            "log",
            Math::log,
            "exp",
            Math::exp);
    Map<String, ToDoubleFunction<DoubleSummaryStatistics>> summaries =
        Map.of(
            "sum",
            DoubleSummaryStatistics::getSum,
            "mean",
            DoubleSummaryStatistics::getAverage,
            "min",
            DoubleSummaryStatistics::getMin,
            "max",
            DoubleSummaryStatistics::getMax);
    Expression argument = arguments.size() == 1 ? arguments.get(0) : gathered(true, arguments);
    if (scalars.containsKey(name)) {
      DoubleUnaryOperator function = scalars.get(name);
      return argument
          .as(Type.NUMBER, name)
          .arithmetic(constant(Type.NUMBER, 0.0), (a, b) -> function.applyAsDouble(a));
    } else if (name.equals("length")) {
      InputException.require(
          argument.type.isList(), "length needs a list, and gets " + argument.type);
      return new Expression(
          Type.NUMBER, (x, c) -> (double) Term.list(argument.body.apply(x, c)).size());
    } else if (!summaries.containsKey(name)) {
      throw Spelling.unknown(
          "function",
          name,
          List.of("sqrt", "abs", "floor", "log", "exp", "length", "sum", "mean", "min", "max"));
    }
    InputException.require(
        !argument.type.parts().isEmpty()
            && argument.type.parts().stream().allMatch(Type.NUMBER::equals),
        name + " needs numbers in a list or tuple, and gets " + argument.type);
    ToDoubleFunction<DoubleSummaryStatistics> summary = summaries.get(name);
    return new Expression(
        Type.NUMBER,
        (x, c) ->
            summary.applyAsDouble(
                Term.list(argument.body.apply(x, c)).stream()
                    .mapToDouble(Double.class::cast)
                    .summaryStatistics()));
  }
}
