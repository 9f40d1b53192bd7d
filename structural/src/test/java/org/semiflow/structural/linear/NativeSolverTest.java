package org.semiflow.structural.linear;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class NativeSolverTest {
  @TempDir Path directory;

  private JarFile jar() throws IOException {
    Path file = directory.resolve("libraries.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(file))) {
      for (String name : List.of("first", "second")) {
        out.putNextEntry(new JarEntry(NativeSolver.FOLDER + name));
        out.write(name.getBytes(StandardCharsets.UTF_8));
      }
    }
    return new JarFile(file.toFile());
  }

  @Test
  void racingLaunchesShareOneCopyAndADamagedFileIsReplaced() throws IOException {
    Path root = directory.resolve("cache/semiflow");
    try (JarFile jar = jar()) {
      Set<Path> copies =
          IntStream.range(0, 8)
              .parallel()
              .mapToObj(launch -> NativeSolver.cached(jar, root).orElseThrow())
              .collect(Collectors.toSet());
      try (Stream<Path> left = Files.list(root)) {
        assertEquals(copies, left.collect(Collectors.toSet()));
      }
      assertEquals("rwx------", PosixFilePermissions.toString(Files.getPosixFilePermissions(root)));
      Path library = copies.iterator().next().resolve("second");
      Files.writeString(library, "sec");
      NativeSolver.cached(jar, root);
      assertEquals("second", Files.readString(library));
    }
  }

  @Test
  void aCacheThatOthersCanWriteOrThatCannotBeMadeIsNotUsed() throws IOException {
    Path shared = Files.createDirectory(directory.resolve("shared"));
    Files.setPosixFilePermissions(shared, PosixFilePermissions.fromString("rwxrwxrwx"));
    try (JarFile jar = jar()) {
      assertEquals(Optional.empty(), NativeSolver.cached(jar, shared));
      assertEquals(Optional.empty(), NativeSolver.cached(jar, Path.of(jar.getName(), "below")));
    }
  }

  @Test
  void theCacheFollowsTheEnvironment() {
    String home = directory.toString();
    assertEquals(Optional.of(directory), NativeSolver.cacheHome(home, null));
    assertEquals(Optional.of(directory.resolve(".cache")), NativeSolver.cacheHome("cache", home));
    assertEquals(Optional.empty(), NativeSolver.cacheHome(null, home + "/missing"));
  }
}
