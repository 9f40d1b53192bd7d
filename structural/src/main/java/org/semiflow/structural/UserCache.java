package org.semiflow.structural;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The directory where native libraries are kept between runs. */
public final class UserCache {
  public static final FileAttribute<Set<PosixFilePermission>> PRIVATE =
      PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));

  private UserCache() {}

  /** The cache, unless it cannot be made or another user can write to it. */
  public static Optional<Path> directory() {
    return home(System.getenv("XDG_CACHE_HOME"), System.getenv("HOME"))
        .flatMap(home -> open(home.resolve("semiflow")));
  }

  /** By the XDG base directory specification, which ignores relative paths. */
  static Optional<Path> home(@Nullable String xdg, @Nullable String home) {
    if (xdg != null && xdg.startsWith("/")) {
      return Optional.of(Path.of(xdg));
    }
    return home != null && home.startsWith("/") && Files.isDirectory(Path.of(home))
        ? Optional.of(Path.of(home, ".cache"))
        : Optional.empty();
  }

  static Optional<Path> open(Path root) {
    try {
      Files.createDirectories(root, PRIVATE);
      return isPrivate(root) ? Optional.of(root) : Optional.empty();
    } catch (IOException | UnsupportedOperationException unfit) {
      return Optional.empty();
    }
  }

  /** The JVM calls a user without an account "?"; nobody else's private directory opens for it. */
  private static boolean isPrivate(Path directory) throws IOException {
    Set<PosixFilePermission> permissions = Files.getPosixFilePermissions(directory);
    String user = System.getProperty("user.name", "?");
    return user.equals("?")
        ? permissions.equals(PRIVATE.value())
        : Files.getOwner(directory).getName().equals(user)
            && !permissions.contains(PosixFilePermission.GROUP_WRITE)
            && !permissions.contains(PosixFilePermission.OTHERS_WRITE);
  }
}
