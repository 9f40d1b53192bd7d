package org.semiflow.structural;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class UserCacheTest {
  @TempDir Path directory;

  @Test
  void aNewCacheIsPrivate() throws IOException {
    Path root = UserCache.open(directory.resolve("cache/semiflow")).orElseThrow();
    assertEquals("rwx------", PosixFilePermissions.toString(Files.getPosixFilePermissions(root)));
  }

  @Test
  void aCacheThatOthersCanWriteOrThatCannotBeMadeIsNotUsed() throws IOException {
    Path shared = Files.createDirectory(directory.resolve("shared"));
    Files.setPosixFilePermissions(shared, PosixFilePermissions.fromString("rwxrwxrwx"));
    assertEquals(Optional.empty(), UserCache.open(shared));
    assertEquals(
        Optional.empty(),
        UserCache.open(Files.createFile(directory.resolve("file")).resolve("below")));
  }

  @Test
  void theCacheFollowsTheEnvironment() {
    String home = directory.toString();
    assertEquals(Optional.of(directory), UserCache.home(home, null));
    assertEquals(Optional.of(directory.resolve(".cache")), UserCache.home("cache", home));
    assertEquals(Optional.empty(), UserCache.home(null, home + "/missing"));
  }
}
