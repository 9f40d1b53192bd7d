package org.semiflow.ltsmin;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.semiflow.net.InputException;

/** The directory with LTSmin's programs. */
public record Installation(Path directory) {
  static final String EXPLICIT = "pins2lts-mc";
  static final String SYMBOLIC = "pins2lts-sym";
  static final String PRINT_TRACE = "ltsmin-printtrace";

  /**
   * The installation under {@code LTSMIN_HOME} if that is set, and else one on the {@code PATH}.
   */
  public static Optional<Installation> find(Map<String, String> environment) {
    String home = environment.getOrDefault("LTSMIN_HOME", "");
    Stream<Path> candidates =
        home.isEmpty()
            ? Pattern.compile(File.pathSeparator)
                .splitAsStream(environment.getOrDefault("PATH", ""))
                .map(Path::of)
                .filter(Path::isAbsolute)
            : Stream.of(Path.of(home, "bin"), Path.of(home));
    return candidates
        .map(path -> new Installation(path.toAbsolutePath()))
        .filter(found -> found.has(EXPLICIT))
        .findFirst();
  }

  /**
   * As {@link #find}, for a user who asked for LTSmin.
   *
   * @throws InputException if there is none
   */
  public static Installation require(Map<String, String> environment) {
    return find(environment)
        .orElseThrow(
            () ->
                new InputException(
                    "LTSmin's "
                        + EXPLICIT
                        + " is not "
                        + (environment.getOrDefault("LTSMIN_HOME", "").isEmpty()
                            ? "on the PATH"
                            : "under LTSMIN_HOME")
                        + "; build LTSmin from https://github.com/utwente-fmt/ltsmin, and set LTSMIN_HOME to where it is installed"));
  }

  boolean has(String program) {
    return Files.isExecutable(directory.resolve(program));
  }

  String program(String name) {
    return directory.resolve(name).toString();
  }
}
