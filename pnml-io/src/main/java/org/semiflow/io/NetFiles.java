package org.semiflow.io;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import javax.xml.stream.XMLStreamException;
import org.semiflow.net.InputException;
import org.semiflow.net.Model;

/** Reads nets. Bad input throws {@link InputException} with the file, the line and the cause. */
public final class NetFiles {
  private NetFiles() {}

  /** Reads the only net of a file. */
  public static Model read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      XmlInput xml = new XmlInput(in);
      xml.nextChild();
      xml.refuseDoctype();
      if (!xml.tag().name.equals("pnml")) {
        throw xml.tag().fault("this XML is not PNML");
      }
      return PnmlReader.read(xml, null);
    } catch (XMLStreamException e) {
      Fault fault = XmlInput.fault(e, 0);
      throw new InputException(file.toString(), fault.line, String.valueOf(fault.getMessage()));
    } catch (Fault fault) {
      throw new InputException(file.toString(), fault.line, String.valueOf(fault.getMessage()));
    } catch (NoSuchFileException e) {
      throw new InputException(file.toString(), 0, "no such file");
    } catch (IOException e) {
      throw new InputException(file.toString(), 0, "cannot be read: " + e.getMessage());
    }
  }
}
