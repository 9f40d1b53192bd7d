package org.semiflow.io;

import com.ctc.wstx.api.WstxInputProperties;
import com.ctc.wstx.stax.WstxInputFactory;
import java.io.InputStream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/**
 * An XML document as a stream of elements. The caller steps through the large containers and takes
 * each small element whole. No DTD or external entity is ever loaded.
 */
final class XmlInput {
  private static final int MAX_DEPTH = 2000;
  private static final String[] NO_ATTRIBUTES = {};

  private final XMLStreamReader xml;
  private int doctypeLine;

  XmlInput(InputStream in) throws XMLStreamException {
    XMLInputFactory factory = new WstxInputFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    factory.setProperty("com.ctc.wstx.lazyParsing", false);
    factory.setProperty(WstxInputProperties.P_MAX_ELEMENT_DEPTH, MAX_DEPTH);
    factory.setProperty(WstxInputProperties.P_INPUT_BUFFER_LENGTH, 1 << 15);
    xml = factory.createXMLStreamReader(in);
  }

  /** Steps to the next child of the current element; false once that element has ended. */
  boolean nextChild() throws XMLStreamException {
    while (true) {
      int event = xml.next();
      if (event == XMLStreamConstants.START_ELEMENT) {
        return true;
      } else if (event == XMLStreamConstants.END_ELEMENT
          || event == XMLStreamConstants.END_DOCUMENT) {
        return false;
      } else if (event == XMLStreamConstants.DTD) {
        doctypeLine = xml.getLocation().getLineNumber();
      }
    }
  }

  void refuseDoctype() {
    if (doctypeLine > 0) {
      throw new Fault(
          doctypeLine, "a DTD or external entity is never loaded; remove the <!DOCTYPE>");
    }
  }

  /** The element just entered, without its content. */
  Element tag() {
    int count = xml.getAttributeCount();
    String[] attributes = count == 0 ? NO_ATTRIBUTES : new String[2 * count];
    for (int i = 0; i < count; i++) {
      attributes[2 * i] = xml.getAttributeLocalName(i);
      attributes[2 * i + 1] = xml.getAttributeValue(i);
    }
    return new Element(xml.getLocalName(), xml.getLocation().getLineNumber(), attributes);
  }

  /** Reads the content of the element just entered. Data of unknown tools is passed over. */
  Element fill(Element element) throws XMLStreamException {
    if (element.name.equals("toolspecific") && !Dialects.readsTool(element.attribute("tool", ""))) {
      skip();
      return element;
    }
    String first = null;
    StringBuilder longer = null;
    for (int event = xml.next(); event != XMLStreamConstants.END_ELEMENT; event = xml.next()) {
      if (event == XMLStreamConstants.START_ELEMENT) {
        element.add(fill(tag()));
      } else if (event == XMLStreamConstants.CHARACTERS || event == XMLStreamConstants.CDATA) {
        if (first != null) {
          longer = (longer == null ? new StringBuilder(first) : longer).append(xml.getText());
        } else if (!xml.isWhiteSpace()) {
          first = xml.getText();
        }
      }
    }
    if (first != null) {
      element.setText((longer == null ? first : longer.toString()).strip());
    }
    return element;
  }

  /** Passes over the content of the element just entered. */
  void skip() throws XMLStreamException {
    for (int depth = 1; depth > 0; ) {
      depth += nextChild() ? 1 : -1;
    }
  }

  /** The parser's complaint, with its line. */
  Fault fault(XMLStreamException e) {
    return fault(e, xml.getLocation().getLineNumber());
  }

  static Fault fault(XMLStreamException e, int nearLine) {
    String message = String.valueOf(e.getMessage());
    int end = message.indexOf('\n');
    return new Fault(
        e.getLocation() == null ? nearLine : e.getLocation().getLineNumber(),
        "malformed XML: " + (end < 0 ? message : message.substring(0, end)).strip());
  }
}
