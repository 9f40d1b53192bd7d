package org.semiflow.verifier;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.semiflow.net.Annotations;
import org.semiflow.net.Model;
import org.semiflow.net.coloured.Bag;
import org.semiflow.net.coloured.Colour;
import org.semiflow.net.coloured.ColouredNet;
import org.semiflow.net.coloured.ColouredNetBuilder;
import org.semiflow.net.coloured.Sort;

class ColouredVerificationTest {
  /** Clients that pair up under one lock. With many clients there are too many pairs to unfold. */
  private static Model pairs(int clients) {
    ColouredNetBuilder builder = ColouredNet.builder("pairs");
    Sort client = Sort.range(1, clients);
    Colour x = builder.variable("x", client);
    Colour y = builder.variable("y", client);
    Colour key = builder.variable("key", Sort.range(1, 1));
    int idle = builder.place("idle", Bag.all(client));
    int lock = builder.place("lock", Bag.all(Sort.range(1, 1)));
    int busy = builder.place("busy", client);
    int done = builder.place("done", client);
    builder.transition("enter").takes(idle, x.plus(y)).takes(lock, key).puts(busy, x).puts(done, y);
    builder.transition("leave").takes(busy, x).puts(done, x).puts(lock, key);
    return Model.of(builder.build(), Annotations.NONE);
  }

  private static final List<Property> PROPERTIES =
      List.of(
          Property.of(Property.Kind.MUTEX, "busy"),
          Property.of(Property.Kind.CTL, "EF (done >= 4 & enabled(leave))"),
          Property.of(Property.Kind.CTL, "EF (enabled(enter) & enabled(leave))"),
          Property.of(Property.Kind.MAX, "busy + lock"),
          Property.of(Property.Kind.QUASI_LIVE),
          Property.of(Property.Kind.BOUNDED),
          Property.of(Property.Kind.DEADLOCK_FREE));
  private static final List<String> OUTCOMES =
      List.of("holds", "holds", "violated", "1", "holds", "holds", "violated");

  private static List<Result> verify(Model model, Predicate<String> techniques) {
    return new Verification(
            model, PROPERTIES, Options.defaults().withExplain(false).withTechniques(techniques))
        .run();
  }

  @Test
  void unfoldingAloneDecides() {
    assertEquals(
        OUTCOMES,
        verify(pairs(6), name -> name.equals("explicit")).stream().map(Result::outcome).toList());
  }

  @Test
  void skeletonAndWalksDecideWithoutTheUnfolding() {
    List<Result> results = verify(pairs(4000), name -> true);
    assertEquals(OUTCOMES, results.stream().map(Result::outcome).toList());
    assertEquals("skeleton", results.get(0).decision().orElseThrow().answer().technique());
    assertEquals("coloured-walk", results.get(6).decision().orElseThrow().answer().technique());
  }

  @Test
  void copiesOfANodeCanBeNamed() {
    Property one = Property.of(Property.Kind.MUTEX, "done(1), done(2)");
    assertEquals(
        Verdict.VIOLATED,
        new Verification(pairs(4), List.of(one), Options.defaults()).run().get(0).verdict());
  }
}
