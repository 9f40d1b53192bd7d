package org.semiflow.io;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.semiflow.net.InputException;
import org.semiflow.net.coloured.Colour;
import org.semiflow.net.coloured.ColouredNetBuilder;
import org.semiflow.net.coloured.Sort;

/** The sorts, constants, variables and operators that a symmetric net declares, in any order. */
final class Declarations {
  /** The classes of a partition as a sort, and the class of each colour of the divided sort. */
  record Partition(Sort classes, Sort divided, int[] classOf) {}

  private static final int MAX_NESTING = 100;

  private final Map<String, Element> sortElements = new LinkedHashMap<>();
  private final Map<String, Sort> sorts = new HashMap<>();
  private final Map<String, Colour.Constant> constants = new HashMap<>();
  private final Map<String, Partition> partitions = new HashMap<>();
  private final Map<String, Partition> partitionOfClass = new HashMap<>();
  private final Map<String, Colour.Variable> variables = new HashMap<>();
  private final Map<String, Element> operators = new HashMap<>();
  private int nesting;

  Declarations(List<Element> labels, ColouredNetBuilder net) {
    Map<String, Element> variableElements = new LinkedHashMap<>();
    for (Element label : labels) {
      Element structure = label.child("structure");
      for (Element list : structure == null ? List.<Element>of() : structure.children()) {
        for (Element declaration : list.children()) {
          switch (declaration.name) {
            case "namedsort", "partition" -> declare(sortElements, declaration, declaration);
            case "variabledecl" -> declare(variableElements, declaration, declaration);
            case "namedoperator" -> declare(operators, declaration, declaration);
            default -> throw unsupported(declaration);
          }
        }
      }
    }
    for (String kind : List.of("namedsort", "partition")) {
      for (Map.Entry<String, Element> entry : sortElements.entrySet()) {
        if (entry.getValue().name.equals(kind)) {
          namedSort(entry.getKey(), entry.getValue());
        }
      }
    }
    List<Element> declared = new ArrayList<>(variableElements.values());
    String[] names = names(declared);
    for (int i = 0; i < names.length; i++) {
      Element variable = declared.get(i);
      variables.put(variable.require("id"), net.variable(names[i], sortIn(variable)));
    }
  }

  static Fault unsupported(Element element) {
    return element.fault("<" + element.name + "> is not supported here in a symmetric net");
  }

  private static <T> void declare(Map<String, T> known, Element element, T value) {
    if (known.put(element.require("id"), value) != null) {
      throw element.fault("duplicate id '" + element.require("id") + "'");
    }
  }

  private static <T> T find(Map<String, T> known, Element use, String attribute, String kind) {
    T found = known.get(use.require(attribute));
    if (found == null) {
      throw use.fault("no " + kind + " has the id '" + use.require(attribute) + "'");
    }
    return found;
  }

  /** The names of the elements if they tell them apart, else their ids. */
  private static String[] names(List<Element> elements) {
    String[] names = new String[elements.size()];
    String[] ids = new String[names.length];
    for (int i = 0; i < names.length; i++) {
      ids[i] = elements.get(i).require("id");
      names[i] = elements.get(i).attribute("name", ids[i]);
    }
    return new HashSet<>(Arrays.asList(names)).size() == names.length ? names : ids;
  }

  /** The sort that is the element's first child. */
  Sort sortIn(Element parent) {
    if (parent.size() == 0) {
      throw parent.fault("<" + parent.name + "> has no sort");
    }
    return sort(parent.child(0));
  }

  private Sort sort(Element element) {
    try {
      return switch (element.name) {
        case "dot" -> Sort.DOT;
        case "bool" -> Sort.BOOL;
        case "usersort" ->
            namedSort(
                element.require("declaration"), find(sortElements, element, "declaration", "sort"));
        case "finiteintrange" ->
            Sort.range(
                Numbers.integer(element.require("start"), "the start", element.line),
                Numbers.integer(element.require("end"), "the end", element.line));
        case "cyclicenumeration", "finiteenumeration" ->
            enumeration(element.children("feconstant"));
        case "productsort" -> {
          List<Sort> components = new ArrayList<>();
          for (Element component : element.children()) {
            components.add(sort(component));
          }
          yield Sort.product(components);
        }
        default -> throw unsupported(element);
      };
    } catch (InputException e) {
      throw new Fault(element.line, e);
    }
  }

  private Sort namedSort(String id, Element declaration) {
    Sort sort = sorts.get(id);
    if (sort == null) {
      if (++nesting > MAX_NESTING) {
        throw declaration.fault(
            "the sort '" + id + "' is cyclic, or nested more than " + MAX_NESTING + " deep");
      }
      sort = declaration.name.equals("partition") ? partition(declaration) : sortIn(declaration);
      nesting--;
      sorts.put(id, sort);
    }
    return sort;
  }

  private Sort enumeration(List<Element> members) {
    Sort sort = Sort.enumeration(names(members));
    for (int i = 0; i < members.size(); i++) {
      declare(constants, members.get(i), new Colour.Constant(sort, i));
    }
    return sort;
  }

  private Sort partition(Element declaration) {
    Sort divided = sortIn(declaration);
    List<Element> classes = declaration.children("partitionelement");
    Map<Long, Integer> classOf = new HashMap<>();
    for (int c = 0; c < classes.size(); c++) {
      for (Element member : classes.get(c).children()) {
        Colour.Constant colour =
            member.name.equals("useroperator") ? constant(member) : integer(member, divided);
        if (!colour.sort().equals(divided) || classOf.put(colour.colour(), c) != null) {
          throw member.fault("a colour is in two classes of a partition, or not of its sort");
        }
      }
    }
    if (classOf.size() != divided.size()) {
      throw declaration.fault("the partition leaves out some colours of its sort");
    }
    int[] table = new int[classOf.size()];
    classOf.forEach((colour, c) -> table[colour.intValue()] = c);
    Partition partition = new Partition(enumeration(classes), divided, table);
    partitions.put(declaration.require("id"), partition);
    for (Element member : classes) {
      partitionOfClass.put(member.require("id"), partition);
    }
    return partition.classes;
  }

  /** A {@code <finiteintrangeconstant>}, in the expected range if there is one. */
  Colour.Constant integer(Element element, @Nullable Sort expected) {
    Sort range = expected != null && expected.isRange() ? expected : sortIn(element);
    long value = Numbers.integer(element.require("value"), "the constant", element.line);
    if (!range.isRange() || value < range.first() || value > range.first() + (range.size() - 1)) {
      throw element.fault("the sort " + range + " has no colour " + value);
    }
    return new Colour.Constant(range, value - range.first());
  }

  /** What a {@code <useroperator>} names. TAPAAL names the plain token without declaring it. */
  Colour.Constant constant(Element use) {
    if (use.require("declaration").equals("dot") && !constants.containsKey("dot")) {
      return new Colour.Constant(Sort.DOT, 0);
    }
    return find(constants, use, "declaration", "constant");
  }

  Colour.Variable variable(Element use) {
    return find(variables, use, "refvariable", "variable");
  }

  Partition partitionFor(Element use) {
    return find(partitions, use, "refpartition", "partition");
  }

  /** The partition of which the term names a class, if it does. */
  @Nullable Partition partitionOfClass(Element term) {
    return term.name.equals("useroperator")
        ? partitionOfClass.get(term.require("declaration"))
        : null;
  }

  /** The {@code <namedoperator>} that a {@code <useroperator>} names, if it does. */
  @Nullable Element operator(Element use) {
    return operators.get(use.require("declaration"));
  }
}
