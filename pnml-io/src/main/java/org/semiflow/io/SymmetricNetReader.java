package org.semiflow.io;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.semiflow.io.Draft.Arc;
import org.semiflow.io.Draft.Node;
import org.semiflow.net.InputException;
import org.semiflow.net.Model;
import org.semiflow.net.Net;
import org.semiflow.net.coloured.Bag;
import org.semiflow.net.coloured.Colour;
import org.semiflow.net.coloured.ColouredNet;
import org.semiflow.net.coloured.ColouredNetBuilder;
import org.semiflow.net.coloured.ColouredNetBuilder.TransitionBuilder;
import org.semiflow.net.coloured.Sort;

/** Turns a PNML net with high-level labels into a {@link ColouredNet}. */
final class SymmetricNetReader {
  private final ColouredNetBuilder net;
  private final Declarations declared;
  private final TermReader terms;
  private final List<Sort> sorts = new ArrayList<>();
  private final List<TransitionBuilder> transitions = new ArrayList<>();

  private SymmetricNetReader(Draft draft, List<Element> declarations) {
    net = ColouredNet.builder(draft.title());
    declared = new Declarations(declarations, net);
    terms = new TermReader(declared);
  }

  static Model read(Draft draft, List<Element> declarations) {
    draft.link();
    if (!draft.finalMarkings.isEmpty()) {
      throw new Fault(0, "final markings of coloured nets are not supported");
    }
    int line = 0;
    try {
      SymmetricNetReader reader = new SymmetricNetReader(draft, declarations);
      for (Node place : draft.places) {
        line = place.line;
        reader.place(place, draft);
      }
      for (Node transition : draft.transitions) {
        line = transition.line;
        reader.transition(transition);
      }
      for (Arc arc : draft.arcs) {
        line = arc.line;
        reader.arc(arc);
      }
      return Model.of(reader.net.build(), draft.annotations());
    } catch (InputException e) {
      throw new Fault(line, e);
    }
  }

  private void place(Node place, Draft draft) {
    if (place.capacity != Net.UNLIMITED) {
      throw new InputException("capacities in coloured nets are not supported");
    }
    Sort sort =
        place.colourLabel == null
            ? Sort.DOT
            : declared.sortIn(place.colourLabel.requireChild("structure"));
    Bag initial;
    if (place.colouredMarking != null) {
      initial = terms.bag(TermReader.structure(place.colouredMarking), sort);
    } else {
      initial = place.tokens == 0 ? Bag.empty(sort) : Colour.dot().times(place.tokens);
    }
    if (place.colouredMarking != null
        && initial.sort().equals(Sort.DOT)
        && !sort.equals(Sort.DOT)) {
      // An example of the standard does this. Any arc that disagrees is still refused.
      draft.notes.add(
          "'" + place.id + "' starts with plain tokens, so its declared sort is ignored");
      sort = Sort.DOT;
    }
    sorts.add(sort);
    net.place(place.id, place.label(), sort, initial);
  }

  private void transition(Node node) {
    if (node.priority != 0) {
      throw new InputException("priorities in coloured nets are not supported");
    }
    TransitionBuilder transition = net.transition(node.id, node.label());
    Element guard = node.colourLabel;
    if (guard != null && (guard.child("structure") != null || !guard.value().isEmpty())) {
      transition.when(terms.guard(TermReader.structure(guard)));
    }
    transitions.add(transition);
  }

  private void arc(Arc arc) {
    if (arc.kind != null) {
      throw new InputException(
          arc.kind.name().toLowerCase(Locale.ROOT) + " arcs in coloured nets are not supported");
    }
    int place = arc.place().number;
    Bag tokens =
        arc.inscription == null
            ? Colour.dot().times(arc.weight)
            : terms.bag(TermReader.structure(arc.inscription), sorts.get(place));
    TransitionBuilder transition = transitions.get(arc.transition().number);
    if (arc.source.isPlace) {
      transition.takes(place, tokens);
    } else {
      transition.puts(place, tokens);
    }
  }
}
