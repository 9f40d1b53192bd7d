package org.semiflow.net;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.semiflow.net.coloured.ColouredNet;
import org.semiflow.net.coloured.Unfolding;

/**
 * What a file holds: a plain or a coloured net, and what the file says about it beyond the firing
 * rule.
 */
public final class Model {
  private final @Nullable ColouredNet coloured;
  private final Annotations annotations;
  private final Specification specification;
  private volatile @Nullable Net net;

  private Model(
      @Nullable Net net,
      @Nullable ColouredNet coloured,
      Annotations annotations,
      Specification specification) {
    this.specification = specification;
    this.net = net;
    this.coloured = coloured;
    this.annotations = annotations;
  }

  public static Model of(Net net) {
    return of(net, Annotations.NONE);
  }

  public static Model of(Net net, Annotations annotations) {
    return of(net, annotations, Specification.NONE);
  }

  public static Model of(Net net, Annotations annotations, Specification specification) {
    return new Model(net, null, annotations, specification);
  }

  public static Model of(ColouredNet net, Annotations annotations) {
    return new Model(null, net, annotations, Specification.NONE);
  }

  /** The name of the net, known without unfolding it. */
  public String name() {
    return coloured != null ? coloured.name() : net().name();
  }

  public Optional<ColouredNet> coloured() {
    return Optional.ofNullable(coloured);
  }

  /** {@link #net(Effort)} with no meter. */
  public Net net() {
    Net known = net;
    return known != null ? known : net(Effort.unlimited());
  }

  /**
   * The place/transition net. A coloured net is unfolded by the first call that finishes; no lock
   * is held meanwhile, since a meter may pause its thread.
   *
   * @throws org.semiflow.net.coloured.TooLargeException if the unfolding passes its limit
   */
  public Net net(Effort effort) {
    Net known = net;
    return known != null ? known : keep(Unfolding.of(Objects.requireNonNull(coloured), effort));
  }

  private synchronized Net keep(Net unfolded) {
    Net first = net == null ? unfolded : net;
    net = first;
    return first;
  }

  public Specification specification() {
    return specification;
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
