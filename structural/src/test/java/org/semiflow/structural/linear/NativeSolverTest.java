package org.semiflow.structural.linear;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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
    Path root = Files.createDirectory(directory.resolve("cache"));
    try (JarFile jar = jar()) {
      Set<Path> copies =
          IntStream.range(0, 8)
              .parallel()
              .mapToObj(launch -> NativeSolver.cached(jar, root).orElseThrow())
              .collect(Collectors.toSet());
      try (Stream<Path> left = Files.list(root)) {
        assertEquals(copies, left.collect(Collectors.toSet()));
      }
      Path library = copies.iterator().next().resolve("second");
      Files.writeString(library, "sec");
      NativeSolver.cached(jar, root);
      assertEquals("second", Files.readString(library));
    }
  }
}
