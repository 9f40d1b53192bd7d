package org.semiflow.logic;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.semiflow.net.InputException;
import org.semiflow.net.Net;
import org.semiflow.net.NetBuilder;
import org.semiflow.net.SparseVector;

class SyntaxTest {
  private static final Net NET = net();

  @TempDir Path folder;

  private static Net net() {
    NetBuilder net = Net.builder("names");
    for (String id : List.of("p", "q", "F", "odd \"one\"", "w_0", "w_1", "c_0", "c_1")) {
      net.place(id, 0);
    }
    net.transition("t", new int[] {0}, new int[] {1});
    net.transition("u", new int[] {1}, new int[] {0});
    return net.build();
  }

  private static String fault(Runnable reading) {
    return assertThrows(InputException.class, reading::run).getMessage();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          CTL; AG EF (p + 2*q >= 3 & !enabled(t)); AG EF (p + 2*q >= 3 & !enabled(t))
          CTL; A[p & q U deadlock]; A[(p & q) U deadlock]
          CTL; E(p W q) || false; E[p W q] | false
          CTL; EF 2*(p - q) < -1; EF (2*p <= 2*q - 2)
          LTL; A G (p->F q); G (p -> F q)
          LTL; p & q U p R X q; p & (q U (p R X q))
          LTL; GF F; G F "F"
          LTL; G sum(c_*) <= 1; G (c_0 + c_1 <= 1)
          LTL; X p == 2; X (p = 2)
          LTL; p <-> q; (p -> q) & (q -> p)
          LTL; forall i: G (w_{i} -> F c_{i+1}); G (w_0 -> F c_1) & G (w_1 -> F c_0)
          LTL; exists i in 1..1, j: i != j & c_{j}; (true & c_0) | (false & c_1)
          """)
  void printsWhatItReads(Logic logic, String text, String printed) {
    Formula formula = Formulas.parse(text, logic, NET);
    assertEquals(printed, formula.format(NET));
    assertSame(formula, Formulas.parse(printed, logic, NET));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          CTL; AG (p & w_3); column 9: no place is named 'w_3'
          CTL; AG F p; column 4: in CTL
          LTL; G EF p; column 3: LTL has no path quantifiers
          LTL; G (p; column 5: expected ')'
          LTL; p q; column 3: expected an operator
          LTL; p * q > 1; column 3: places can be multiplied
          LTL; G c_* <= 1; column 5: expected a factor
          LTL; p + 1; column 1: compare this sum
          LTL; p < 99999999999999999999; column 5: '99999999999999999999' is not
          LTL; forall i: p; column 8: no name has {i}
          LTL; forall i in 0..99999999: p; column 8: the formula expands
          LTL; G "p; column 3: this quote
          """)
  void pointsAtTheFault(Logic logic, String text, String start) {
    String message = fault(() -> Formulas.parse(text, logic, NET));
    assertTrue(message.startsWith(start), message);
  }

  @Test
  void quotesOddNames() {
    SparseVector terms = SparseVector.ones(2, 3, 3);
    assertEquals(terms, Formulas.terms(Formulas.format(terms, NET), NET));
  }

  @Test
  void refusesDeepNesting() {
    assertEquals(
        Formulas.ltl("p", NET), Formulas.ltl("(".repeat(250) + "p" + ")".repeat(250), NET));
    for (String opening : List.of("(", "!", "p U ", "p -> ", "2*", "forall i: ")) {
      assertTrue(fault(() -> Formulas.ltl(opening.repeat(9999) + "p", NET)).contains("nested"));
    }
  }

  @Test
  void knowsThePolarityOfEnabling() {
    Formula formula = Formulas.ctl("AG (enabled(t) -> deadlock)", NET);
    assertTrue(formula.mentionsEnabling(false));
    assertFalse(formula.mentionsEnabling(true));
  }

  @Test
  void readsTextFiles() {
    String text =
        "\uFEFF# about\r\n\r\nltl live expect holds: G (p -> # why\r\n  F q)\r\nmax m: p + q\r\n";
    List<PropertyFile.Entry> entries = PropertyFile.parse("f", text).resolve(NET);
    assertEquals("G (p -> F q)", entries.get(0).text());
    assertEquals(Optional.of("holds"), entries.get(0).expected());
    assertEquals(SparseVector.ones(0, 1), entries.get(1).terms());
    String wrong = "ctl a: AG p\nctl b: EF\n  (p & zz)";
    String message = fault(() -> PropertyFile.parse("f", wrong).resolve(NET));
    assertTrue(message.startsWith("f:3: column 8: no place"), message);
    assertTrue(fault(() -> PropertyFile.parse("f", "AG p")).startsWith("f:1:"));
  }

  private Path xml(String id, String formula) throws IOException {
    String text =
        "<?xml version='1.0' encoding='UTF-16'?><property-set xmlns='http://mcc.lip6.fr/'>\n"
            + "<property><id>%s</id><description>d</description><formula>%s</formula></property>"
                .formatted(id, formula)
            + "</property-set>";
    return Files.writeString(folder.resolve("f.xml"), text, StandardCharsets.UTF_16);
  }

  @Test
  void readsXmlInEitherLogic() throws IOException {
    String next =
        "<all-paths><next><is-fireable><transition>t</transition><transition>u</transition>"
            + "</is-fireable></next></all-paths>";
    assertEquals("AX enabled(t, u)", PropertyFile.read(xml("a", next)).resolve(NET).get(0).text());
    assertEquals(
        "X enabled(t, u)", PropertyFile.read(xml("a-LTL-0", next)).resolve(NET).get(0).text());
    assertEquals(
        PropertyFile.Kind.LTL,
        PropertyFile.read(xml("a", next), Logic.LTL).resolve(NET).get(0).kind());
    Path bound = xml("b", "<place-bound><place>q</place></place-bound>");
    assertEquals(SparseVector.ones(1), PropertyFile.read(bound).resolve(NET).get(0).terms());
  }

  @ParameterizedTest
  @ValueSource(strings = {"<next/>", "<sometimes/>", "<until/>", "<next>", "&outside;"})
  void placesFaultsInXml(String formula) throws IOException {
    Path file = xml("a", formula);
    String message = fault(() -> PropertyFile.read(file));
    assertTrue(message.startsWith(file + ":2: "), message);
  }
}
