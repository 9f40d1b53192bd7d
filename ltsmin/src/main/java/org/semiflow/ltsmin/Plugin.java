package org.semiflow.ltsmin;

import com.sun.jna.Native;
import com.sun.jna.Platform;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.semiflow.net.Condition;
import org.semiflow.net.Effort;
import org.semiflow.structural.UserCache;

/** Compiles the plug-in on first use, and keeps it in the user's cache. */
final class Plugin {
  private static final Path JAVA_HOME = Path.of(System.getProperty("java.home"));

  private Plugin() {}

  /** What the plug-in needs to start Java. */
  static Map<String, String> environment() {
    String classPath =
        Stream.of(Binding.class, Native.class, Condition.class)
            .map(
                type ->
                    Path.of(
                            URI.create(
                                type.getProtectionDomain()
                                    .getCodeSource()
                                    .getLocation()
                                    .toString()))
                        .toString())
            .distinct()
            .collect(Collectors.joining(File.pathSeparator));
    return Map.of(
        "SEMIFLOW_LIBJVM",
        JAVA_HOME.resolve("lib/server").resolve(System.mapLibraryName("jvm")).toString(),
        "SEMIFLOW_CLASS_PATH",
        "-Djava.class.path=" + classPath);
  }

  /** The compiled plug-in. Without a cache it lasts as long as the workspace. */
  static Path library(Workspace workspace, Effort effort) throws IOException {
    byte[] source;
    try (InputStream in = Objects.requireNonNull(Plugin.class.getResourceAsStream("plugin.c"))) {
      source = in.readAllBytes();
    }
    String name =
        "ltsmin-" + Platform.RESOURCE_PREFIX + "-" + UUID.nameUUIDFromBytes(source) + ".so";
    Path library = UserCache.directory().orElse(workspace.directory).resolve(name);
    if (!Files.exists(library)) {
      Files.write(workspace.directory.resolve("plugin.c"), source);
      compile(workspace, effort);
      // Launches may race, so the file appears whole.
      Path staged = Files.createTempFile(library.resolveSibling("."), "ltsmin", ".part");
      Files.copy(
          workspace.directory.resolve("plugin.so"), staged, StandardCopyOption.REPLACE_EXISTING);
      Files.move(staged, library, StandardCopyOption.ATOMIC_MOVE);
    }
    return library;
  }

  private static void compile(Workspace workspace, Effort effort) throws IOException {
    Path include = JAVA_HOME.resolve("include");
    List<String> command =
        List.of(
            "cc",
            "-O2",
            "-shared",
            "-fPIC",
            "-I" + include,
            "-I" + include.resolve(Platform.isMac() ? "darwin" : "linux"),
            "plugin.c",
            "-o",
            "plugin.so",
            "-ldl");
    Workspace.Ending ending = workspace.run(command, Map.of(), effort);
    if (ending.status() != 0) {
      throw new IOException("its plug-in needs a C compiler and a JDK: " + ending.cause());
    }
  }
}
