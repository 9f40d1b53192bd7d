package org.semiflow.api;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A check that is under way. */
public final class Check {
  private final Runnable stop;
  private final CompletableFuture<List<Answer>> answers;

  Check(Runnable stop, Supplier<List<Answer>> work) {
    this.stop = stop;
    answers =
        CompletableFuture.supplyAsync(
            work,
            task -> {
              Thread thread = new Thread(task, "semiflow-check");
              thread.setDaemon(true);
              thread.start();
            });
  }

  /** Ends it soon. What is decided stays, and the rest is unknown. */
  public void cancel() {
    stop.run();
  }

  /** Whether {@link #answers} would return at once. */
  public boolean isDone() {
    return answers.isDone();
  }

  /** Waits for the answers, which are in the order of the queries. */
  public List<Answer> answers() {
    try {
      return answers.join();
    } catch (java.util.concurrent.CompletionException failure) {
      throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
    }
  }
}
