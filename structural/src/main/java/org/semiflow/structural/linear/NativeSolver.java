package org.semiflow.structural.linear;

import com.google.ortools.Loader;
import com.sun.jna.Platform;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.semiflow.structural.UserCache;

/**
 * Loads the native part of OR-Tools, which is unpacked once into the user's cache directory.
 *
 * <p>A launch unpacks into a directory of its own and moves the files from there, so launches can
 * race. Without a private, writable cache it unpacks into a temporary directory.
 */
public final class NativeSolver {
  static final String FOLDER = "ortools-" + Platform.RESOURCE_PREFIX + "/";
  private static final String LIBRARY = System.mapLibraryName("jniortools");

  private static final class Once {
    static final Optional<String> FAILURE = load();
  }

  private NativeSolver() {}

  /** Loads the library at the first call. Returns why that failed, or nothing if it is ready. */
  public static Optional<String> failure() {
    return Once.FAILURE;
  }

  private static Optional<String> load() {
    try {
      URL resource = NativeSolver.class.getClassLoader().getResource(FOLDER + LIBRARY);
      if (resource != null
          && !Platform.isWindows()
          && resource.openConnection() instanceof JarURLConnection connection) {
        load(connection.getJarFile());
      } else {
        Loader.loadNativeLibraries();
      }
      return Optional.empty();
    } catch (IOException | RuntimeException | LinkageError failure) {
      return Optional.of("the linear solver could not be loaded: " + failure);
    }
  }

  private static void load(JarFile jar) throws IOException {
    Optional<Path> cached = UserCache.directory().flatMap(root -> cached(jar, root));
    if (cached.isPresent()) {
      System.load(cached.get().resolve(LIBRARY).toString());
      return;
    }
    Path temporary = Files.createTempDirectory("semiflow-ortools").toAbsolutePath();
    try {
      unpack(jar, temporary);
      System.load(temporary.resolve(LIBRARY).toString());
    } finally {
      delete(temporary);
    }
  }

  /**
   * The directory under {@code root} with the jar's libraries; empty if they cannot be put there.
   */
  static Optional<Path> cached(JarFile jar, Path root) {
    long checksum = 0;
    for (JarEntry entry : libraries(jar)) {
      checksum = 31 * checksum + entry.getCrc();
    }
    Path target = root.resolve("ortools-" + Long.toHexString(checksum));
    try {

      if (!isComplete(jar, target)) {
        install(jar, root, target);
      }
      return Optional.of(target);
    } catch (IOException | UnsupportedOperationException unfit) {
      return Optional.empty();
    }
  }

  /** Each file appears whole, by a rename, and every launch writes the same bytes. */
  private static void install(JarFile jar, Path root, Path target) throws IOException {
    Path staging = Files.createTempDirectory(root, "unpacking");
    try {
      unpack(jar, staging);
      Files.createDirectories(target, UserCache.PRIVATE);
      for (JarEntry entry : libraries(jar)) {
        if (!isWhole(entry, target)) {
          Files.move(file(entry, staging), file(entry, target), StandardCopyOption.ATOMIC_MOVE);
        }
      }
    } finally {
      delete(staging);
    }
  }

  private static boolean isComplete(JarFile jar, Path directory) {
    for (JarEntry entry : libraries(jar)) {
      if (!isWhole(entry, directory)) {
        return false;
      }
    }
    return true;
  }

  private static boolean isWhole(JarEntry entry, Path directory) {
    return file(entry, directory).toFile().length() == entry.getSize();
  }

  private static void unpack(JarFile jar, Path directory) throws IOException {
    for (JarEntry entry : libraries(jar)) {
      try (InputStream bytes = jar.getInputStream(entry)) {
        Files.copy(bytes, file(entry, directory));
      }
    }
  }

  private static List<JarEntry> libraries(JarFile jar) {
    List<JarEntry> libraries = new ArrayList<>();
    for (JarEntry entry : Collections.list(jar.entries())) {
      if (entry.getName().startsWith(FOLDER) && !entry.isDirectory()) {
        libraries.add(entry);
      }
    }
    return libraries;
  }

  private static Path file(JarEntry entry, Path directory) {
    return directory.resolve(entry.getName().substring(entry.getName().lastIndexOf('/') + 1));
  }

  private static void delete(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
    }
    Files.delete(directory);
  }
}
