package org.semiflow.io;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.semiflow.io.Texts.assertRefused;
import static org.semiflow.io.Texts.describe;
import static org.semiflow.io.Texts.pnml;
import static org.semiflow.io.Texts.read;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.semiflow.net.Model;
import org.semiflow.net.Net;

class SymmetricNetReaderTest {
  private static final String DECLARATIONS =
      """
      <declaration><structure><declarations>
        <variabledecl id='x' name='x'><usersort declaration='C'/></variabledecl>
        <variabledecl id='i' name='i'><usersort declaration='R'/></variabledecl>
        <variabledecl id='f' name='f'><bool/></variabledecl>
        <partition id='P' name='P'><usersort declaration='C'/>
          <partitionelement id='low' name='low'>
            <useroperator declaration='a'/><useroperator declaration='b'/></partitionelement>
          <partitionelement id='high' name='high'><useroperator declaration='c'/></partitionelement>
        </partition>
        <namedsort id='CR' name='CR'><productsort>
          <usersort declaration='C'/><usersort declaration='R'/></productsort></namedsort>
        <namedsort id='C' name='C'><cyclicenumeration><feconstant id='a' name='a'/>
          <feconstant id='b' name='b'/><feconstant id='c' name='c'/></cyclicenumeration></namedsort>
        <namedsort id='R' name='R'><finiteintrange start='4' end='5'/></namedsort>
        <namedoperator id='next' name='next'>
          <parameter><variabledecl id='y' name='y'><usersort declaration='C'/></variabledecl></parameter>
          <def><successor><subterm><variable refvariable='y'/></subterm></successor></def>
        </namedoperator>
        <namedoperator id='loop' name='loop'><def><useroperator declaration='loop'/></def>
        </namedoperator>
      </declarations></structure></declaration>
      """;

  /** Turns {@code add(a,all:C)} into XML. */
  private static String xml(String term) {
    StringBuilder xml = new StringBuilder();
    Deque<String> open = new ArrayDeque<>();
    for (Matcher token = Pattern.compile("([\\w:]+)(\\(?)|\\)").matcher(term); token.find(); ) {
      if (token.group(1) != null) {
        String[] tags = tags(token.group(1));
        xml.append(open.isEmpty() ? "" : "<subterm>")
            .append("<" + tags[0] + tags[1] + ">" + tags[2]);
        open.push("</" + tags[0] + ">" + (open.isEmpty() ? "" : "</subterm>"));
      }
      if (!token.group().endsWith("(")) {
        xml.append(open.pop());
      }
    }
    return "<structure>" + xml + "</structure>";
  }

  private static String[] tags(String word) {
    String tail = word.substring(word.indexOf(':') + 1);
    if (word.matches("[xif]")) {
      return new String[] {"variable", " refvariable='" + word + "'", ""};
    } else if (word.matches("[abcz]|low|high|next|loop")) {
      return new String[] {"useroperator", " declaration='" + word + "'", ""};
    } else if (word.matches("\\d+")) {
      return new String[] {"numberconstant", " value='" + word + "'", "<natural/>"};
    } else if (word.startsWith("int:")) {
      String range = "<finiteintrange start='4' end='5'/>";
      return new String[] {"finiteintrangeconstant", " value='" + tail + "'", range};
    } else if (word.contains(":")) {
      String name = word.substring(0, word.indexOf(':'));
      return new String[] {name, "", "<usersort declaration='" + tail + "'/>"};
    }
    return new String[] {word, word.equals("partitionelementof") ? " refpartition='P'" : "", ""};
  }

  private static String place(String sort, String marking) {
    return "<place id='p'><type><structure><usersort declaration='"
        + sort
        + "'/></structure></type><hlinitialMarking>"
        + xml(marking)
        + "</hlinitialMarking></place>";
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          C | all:C | p(a)=1; p(b)=1; p(c)=1
          C | numberof(2,dotconstant) | p.dot=2
          C | add(numberof(2,a),predecessor(a),empty:C) | p(a)=2; p(c)=1
          C | subtract(scalarproduct(2,all:C),a,numberof(5,b)) | p(a)=1; p(c)=2
          C | numberof(cardinality(add(a,b)),next(c)) | p(a)=2
          C | numberof(mod(addition(mult(2,4),div(7,subtraction(3,1))),6),low) | p(a)=5; p(b)=5
          P | add(low,partitionelementof(c)) | p(low)=1; p(high)=1
          CR | tuple(add(a,c),all:R) | p(a,4)=1; p(a,5)=1; p(c,4)=1; p(c,5)=1
          CR | tuple(tuple(b),successor(int:5)) | p(b,4)=1
          """)
  void evaluatesMultisets(String sort, String term, String places) {
    String text = pnml(place(sort, term));

    assertEquals(places, describe(read(text.replace("</net>", DECLARATIONS + "</net>")).net()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          or(equality(x,a),not(lessthanorequal(x,b))) | t(x=a):; t(x=c):
          and(greaterthan(i,int:4),inequality(x,a),lessthan(x,c)) | t(x=b,i=5):
          greaterthanorequal(int:9,i) | t(i=4):; t(i=5):
          and(imply(f,equality(x,a)),equality(x,low)) | t(x=a,f=false):; t(x=a,f=true):; t(x=b,f=false):
          gtp(partitionelementof(x),low) | t(x=c):
          contains(add(a,b),next(x)) | t(x=a):; t(x=c):
          geq(cardinalityof(add(b,b,c),x),2) | t(x=b):
          equality(add(x,a),add(a,c)) | t(x=c):
          equality(tuple(x,i),tuple(b,int:4)) | t(x=b,i=4):
          """)
  void solvesGuards(String guard, String copies) {
    String transition = "<transition id='t'><condition>" + xml(guard) + "</condition></transition>";

    assertEquals(copies, describe(read(pnml(DECLARATIONS + transition)).net()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          C | x | has a variable
          C | z | no constant has the id 'z'
          D | a | no sort has the id 'D'
          R | a | needs the sort {4..5}
          R | int:6 | has no colour 6
          C | successor(all:C) | one colour is needed
          C | stringconstant | <stringconstant> is not supported
          C | loop | recursive
          """)
  void refusesWithLineAndCause(String sort, String term, String cause) {
    assertRefused(pnml(place(sort, term) + DECLARATIONS.replace("\n", "")), "in:2: ", cause);
  }

  @Test
  void readsTermsNestedNearlyToTheLimit() {
    String term = "successor(".repeat(990) + "a" + ")".repeat(990);

    assertEquals("p(a)=1", describe(read(pnml(DECLARATIONS + place("C", term))).net()));
  }

  @Test
  void aSavedUnfoldingKeepsItsGroups() {
    String arc = "<arc source='p' target='t'><hlinscription>" + xml("x") + "</hlinscription></arc>";
    Model model = read(pnml(DECLARATIONS + place("C", "low") + "<transition id='t'/>" + arc));

    Net saved = read(Texts.write(NetFormat.PNML, model)).net();

    assertEquals(Set.of(Loss.COLOURS), NetFormat.PNML.losses(model));
    assertEquals("p(a)=1; p(b)=1; t(x=a): input p(a); t(x=b): input p(b)", describe(saved));
    assertArrayEquals(new int[] {0, 1}, saved.places().resolve("p"));
    assertArrayEquals(new int[] {0, 1}, saved.transitions().resolve("t"));
  }
}
