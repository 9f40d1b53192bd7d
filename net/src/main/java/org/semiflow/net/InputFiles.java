package org.semiflow.net;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Opens a user's file, and says in the same words everywhere why that failed. */
public final class InputFiles {
  /** Makes something of a file's bytes. */
  public interface Reading<T> {
    T from(InputStream in) throws IOException;
  }

  private InputFiles() {}

  /** Throws {@link InputException} if the file cannot be read. */
  public static <T> T read(Path file, Reading<T> reading) {
    try (InputStream in = new java.io.FileInputStream(file.toFile())) {
      return reading.from(in);
    } catch (java.io.FileNotFoundException e) {
      String cause = Files.isDirectory(file) ? "is a directory" : "cannot be opened";
      throw new InputException(file.toString(), 0, Files.exists(file) ? cause : "no such file");
    } catch (IOException e) {
      throw new InputException(file.toString(), 0, "cannot be read: " + e.getMessage());
    }
  }
}
