package org.semiflow.verifier;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.semiflow.net.Annotations;
import org.semiflow.net.Condition;
import org.semiflow.net.Model;
import org.semiflow.net.Net;
import org.semiflow.net.Nodes;
import org.semiflow.net.SparseVector;
import org.semiflow.testkit.NaiveGraph;
import org.semiflow.testkit.RandomColouredNets;
import org.semiflow.testkit.RandomNets;
import org.semiflow.testkit.Seeds;
import org.semiflow.verifier.engines.Techniques;

/** Each engine alone, and random sets of engines and reductions, against the naive references. */
class DifferentialTest {
  private static final List<String> AIDS =
      List.of(Techniques.REDUCTION, Techniques.LEMMAS, Techniques.SKELETON);

  /** Properties of the totals of coloured places, and of coloured transitions. */
  private static Map<Property, String> coloured(Net net, NaiveGraph graph) {
    Map<Property, String> expected = new LinkedHashMap<>();
    BiConsumer<Property, Boolean> expect =
        (property, holds) -> expected.put(property, holds ? "holds" : "violated");
    expect.accept(Property.of(Property.Kind.DEADLOCK_FREE), !graph.hasDeadlock());
    for (Nodes.Group place : net.places().groups()) {
      long most = graph.maximum(SparseVector.ones(place.members()));
      expected.put(Property.of(Property.Kind.MAX, place.id()), Long.toString(most));
      expect.accept(Property.of(Property.Kind.CTL, "EF " + place.id() + " >= " + most), true);
      expect.accept(Property.of(Property.Kind.LTL, "G " + place.id() + " <= " + most), true);
      expect.accept(Property.of(Property.Kind.MUTEX, place.id()), most <= 1);
    }
    List<Condition> enabled =
        net.transitions().groups().stream()
            .map(group -> Condition.enabled(net, group.members()))
            .toList();
    expect.accept(Property.of(Property.Kind.QUASI_LIVE), enabled.stream().allMatch(graph::reaches));
    expect.accept(Property.of(Property.Kind.LIVE), enabled.stream().allMatch(graph::alwaysReaches));
    return expected;
  }

  private static Map.Entry<Model, Map<Property, String>> draw(long seed) {
    if (seed % 5 == 0) {
      Model model = Model.of(RandomColouredNets.of(seed), Annotations.NONE);
      Optional<NaiveGraph> graph = NaiveGraph.upTo(model.net(), 400);
      if (graph.isPresent()) {
        return Map.entry(
            Model.of(model.coloured().orElseThrow(), Annotations.NONE),
            coloured(model.net(), graph.get()));
      }
    }
    Net net = RandomNets.bounded(seed);
    return Map.entry(Model.of(net), VerificationTest.expectations(net, seed));
  }

  @Test
  void noSetOfTechniquesContradictsTheReferences() {
    Map<String, Integer> decided = new TreeMap<>();
    List<String> names = Techniques.names();
    Seeds.forEach(
        300,
        seed -> {
          SplittableRandom random = new SplittableRandom(seed);
          Map.Entry<Model, Map<Property, String>> drawn = draw(seed);
          Set<String> chosen = new TreeSet<>(List.of(names.get(random.nextInt(names.size()))));
          int odds = random.nextBoolean() ? Integer.MAX_VALUE : 4;
          names.stream()
              .filter(name -> random.nextInt(AIDS.contains(name) ? 2 : odds) == 0)
              .forEach(chosen::add);
          Options options =
              Options.defaults()
                  .withSeed(seed)
                  .withTechniques(chosen::contains)
                  .withExplain(random.nextBoolean())
                  .withCertify(random.nextInt(4) == 0)
                  .withThreads(random.nextInt(1, 4))
                  .withTimeout(Duration.ofMillis(40));
          for (Result result :
              new Verification(drawn.getKey(), List.copyOf(drawn.getValue().keySet()), options)
                  .run()) {
            result
                .decision()
                .ifPresent(
                    made -> {
                      assertEquals(
                          drawn.getValue().get(result.property()),
                          result.outcome(),
                          result.property().name() + " with " + chosen);
                      decided.merge(made.answer().technique(), 1, Integer::sum);
                    });
          }
        });
    assertTrue(decided.size() >= 8, decided.toString());
  }
}
