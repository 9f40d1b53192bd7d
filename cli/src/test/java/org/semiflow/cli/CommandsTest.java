package org.semiflow.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandsTest {
  @TempDir Path directory;

  @Test
  void infoAndStatesCount() {
    JsonNode info = Run.of("info", Run.example("philosophers"), "--json").expect(0).json();
    assertEquals(
        List.of(25, 25, 80, 10),
        Stream.of("places", "transitions", "arcs", "tokens")
            .map(field -> info.get(field).intValue())
            .toList());
    JsonNode states =
        Run.of("states", Run.example("philosophers"), "--engine", "explicit", "--json")
            .expect(0)
            .json();
    assertEquals(
        List.of("243", "945", "243"),
        Stream.of("states", "edges", "stored")
            .map(field -> states.get(field).textValue())
            .toList());
  }

  @Test
  void invariantsSayWhatTheyAreAndWhenTheyAreCutShort() {
    JsonNode all = Run.of("invariants", Run.example("philosophers"), "--json").expect(0).json();
    assertEquals(10, all.get("placeInvariants").size());
    assertEquals(1, all.get("placeInvariants").get(0).get("constant").intValue());
    Run.of("invariants", Run.example("philosophers"), "--places", "--limit", 3)
        .expect(3, "minimal place semiflows", "cut short after 3");
    Run.of("invariants", Run.example("philosophers"), "--transitions", "--basis")
        .expect(0, "a basis", "10 in all");
  }

  @Test
  void siphonsTrapsAndLeads() {
    assertEquals(
        "violated",
        Run.of("siphons", Run.example("philosophers"), "--json")
            .expect(0)
            .json()
            .get("siphonTrapProperty")
            .asText());
    Run.of("traps", Run.example("broken-mutex")).expect(0, "{critical_0, flagDown_0}  marked");
    assertEquals(
        1,
        Run.of("lead", Run.example("broken-mutex"), "set_0", "leave_0", "--json")
            .expect(0)
            .json()
            .get("synchronicDistance")
            .intValue());
  }

  @Test
  void reducedNetKeepsItsDeadlock() {
    Path reduced = directory.resolve("reduced.pnml");
    Run.of("reduce", Run.example("philosophers"), "-o", reduced).expect(0);
    assertTrue(Run.of("info", reduced, "--json").json().get("places").intValue() < 25);
    Run.of("check", reduced, "--deadlock-free").expect(1);
  }

  @Test
  void lossyConversionIsRefusedAndLeavesTheOldFile() throws IOException {
    Path net = Run.net(directory, "pl a (1)", "tr t a b?-1 -> b");
    Path lola = Files.writeString(directory.resolve("old.lola"), "old");
    Run.of("convert", net, "-o", lola).expect(2, "inhibitor arcs", "--lossy");
    assertEquals("old", Files.readString(lola));
    Run.of("convert", net, "-o", lola, "--lossy").expect(0, "lost inhibitor arcs");
    Run.of("states", lola).expect(0, "2 markings");
  }

  @Test
  void contestExaminations() throws IOException {
    Files.copy(Run.example("philosophers"), directory.resolve("model.pnml"));
    Files.writeString(
        directory.resolve("UpperBounds.xml"),
        """
        <property-set xmlns="http://mcc.lip6.fr/"><property><id>forks</id>
        <formula><place-bound><place>fork_0</place><place>fork_1</place></place-bound></formula>
        </property></property-set>
        """);
    Run.of("mcc", directory, "UpperBounds").expect(0, "FORMULA forks 2 TECHNIQUES");
    Run.of("mcc", directory, "ReachabilityDeadlock", "--timeout", 60)
        .expect(0, "FORMULA ReachabilityDeadlock TRUE ");
    Run.of("mcc", directory, "StableMarking").expect(0, "FORMULA StableMarking FALSE ");
    Run.of("mcc", directory, "StateSpace")
        .expect(
            0,
            "STATES 243 ",
            "TRANSITIONS 945 ",
            "MAX_TOKEN_IN_PLACE 1 ",
            "MAX_TOKEN_PER_MARKING 10 ");
    Run.of("mcc", directory, "Speed").expect(2, "no examination");
  }

  @Test
  void badUsageAndInputAreExit2() throws IOException {
    Run.of("chek").expect(2, "did you mean 'check'");
    Run.of("check").expect(2, "NET");
    Run.of("check", Run.example("peterson"), "--threads", 0).expect(2, "--threads");
    Run.of("check", Run.example("peterson"), "--only", "magic").expect(2, "no technique");
    Run.of("info", directory.resolve("missing.pnml")).expect(2, "missing.pnml");
    String broken =
        Files.readString(Run.example("broken-mutex"))
            .replace("target=\"test_0\"", "target=\"nowhere\"");
    Run.of("info", Files.writeString(directory.resolve("broken.pnml"), broken))
        .expect(2, "broken.pnml:16:", "nowhere");
  }

  @Test
  void namesCannotSteerTheTerminal() throws IOException {
    String odd =
        Files.readString(Run.example("broken-mutex"))
            .replace(
                "<transition id=\"set_0\"/>",
                "<transition id=\"set_0\"><name><text>a&#155;2Jb</text></name></transition>");
    Run run =
        Run.of(
                "check",
                Files.writeString(directory.resolve("odd.pnml"), odd),
                "--mutex",
                "critical_*")
            .expect(1, "a 2Jb");
    assertFalse(run.out().contains("\u009b"));
  }
}
