package org.semiflow.dataflow.delay;

import static org.semiflow.net.InputException.require;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.semiflow.net.Spelling;

/** The system model: resources, and links that carry items both ways. */
public final class Platform {
  final Map<String, Double> powers = new LinkedHashMap<>();
  final Map<List<String>, Double> bandwidths = new HashMap<>();

  /** Adds a resource that does so many units of work a second. */
  public Platform resource(String name, double power) {
    require(power > 0, "a power must be above 0");
    powers.put(name, power);
    return this;
  }

  public Platform link(String one, String other, double bandwidth) {
    power(one);
    power(other);
    require(bandwidth > 0, "a bandwidth must be above 0");
    bandwidths.put(List.of(one, other), bandwidth);
    bandwidths.put(List.of(other, one), bandwidth);
    return this;
  }

  double power(String resource) {
    return Spelling.find("resource", resource, powers);
  }
}
