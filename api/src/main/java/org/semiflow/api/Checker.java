package org.semiflow.api;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.semiflow.net.InputException;
import org.semiflow.net.Model;
import org.semiflow.net.Spelling;
import org.semiflow.verifier.Options;
import org.semiflow.verifier.Verification;
import org.semiflow.verifier.engines.Techniques;

/** The settings for checks of one net. Each method that sets something returns a new checker. */
public final class Checker {
  private final Model model;
  private final Options options;
  private final Consumer<Answer> listener;

  Checker(Model model, Options options, Consumer<Answer> listener) {
    this.model = model;
    this.options = options;
    this.listener = listener;
  }

  private Checker with(Options other) {
    return new Checker(model, other, listener);
  }

  /** Gives up after so long. What is open then is unknown. */
  public Checker timeout(Duration limit) {
    return with(options.withTimeout(limit));
  }

  /** Uses so many cores, and not all. With one core and no timeout, a check repeats exactly. */
  public Checker threads(int count) {
    InputException.require(count >= 1, "a check needs a thread");
    return with(options.withThreads(count));
  }

  /** Seeds the random choices. */
  public Checker seed(long seed) {
    return with(options.withSeed(seed));
  }

  /** Prefers proofs that can be checked again to a search that would be quicker. */
  public Checker certified() {
    return with(options.withCertify(true));
  }

  /** Allows only these techniques, by the names of {@link Answer#technique}. */
  public Checker only(String... techniques) {
    Set<String> known = new LinkedHashSet<>(Techniques.names());
    options.engines().forEach(engine -> known.add(engine.name()));
    List<String> chosen = List.of(techniques);
    for (String technique : chosen) {
      if (!known.contains(technique)) {
        throw Spelling.unknown("technique", technique, known);
      }
    }
    return with(options.withTechniques(chosen::contains));
  }

  /** Adds an engine under a name. It shares the cores with the others. */
  public Checker engine(String name, Engine engine) {
    return with(
        options.withEngines(
            Stream.concat(options.engines().stream(), Stream.of(new Plugged(name, engine)))
                .toList()));
  }

  /** Tells each answer as soon as it is known, from any thread. */
  public Checker onAnswer(Consumer<Answer> decided) {
    return new Checker(model, options, decided);
  }

  /** Tells how many markings a search has stored, often and from any thread. */
  public Checker onProgress(LongConsumer markings) {
    return with(options.withProgress((stored, edges) -> markings.accept(stored)));
  }

  /** Answers the queries, in their order. Interrupting the thread makes it return what it has. */
  public List<Answer> check(List<Query> queries) {
    return run(verification(queries));
  }

  /** Starts on the queries, and returns at once. */
  public Check start(List<Query> queries) {
    Verification verification = verification(queries);
    return new Check(verification::stop, () -> run(verification));
  }

  private Verification verification(List<Query> queries) {
    return new Verification(model, queries.stream().map(query -> query.property).toList(), options);
  }

  private List<Answer> run(Verification verification) {
    return verification.run(result -> listener.accept(new Answer(result))).stream()
        .map(Answer::new)
        .toList();
  }
}
