package org.semiflow.net;

import java.util.List;

/** What a file holds: a net, and what the file says about it beyond the firing rule. */
public final class Model {
  private final Net net;
  private final Annotations annotations;

  private Model(Net net, Annotations annotations) {
    this.net = net;
    this.annotations = annotations;
  }

  public static Model of(Net net) {
    return of(net, Annotations.NONE);
  }

  public static Model of(Net net, Annotations annotations) {
    return new Model(net, annotations);
  }

  public Net net() {
    return net;
  }

  public Annotations annotations() {
    return annotations;
  }

  /** Whether the file gives delays, intervals or rates, all of which {@link #net} ignores. */
  public boolean hasTiming() {
    return !annotations.timings().isEmpty();
  }

  /** A sentence for each thing that the reader ignored, supplied or interpreted. */
  public List<String> notes() {
    return annotations.notes();
  }
}
