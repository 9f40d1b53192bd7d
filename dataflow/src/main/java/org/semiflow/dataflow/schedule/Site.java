package org.semiflow.dataflow.schedule;

import java.util.Map;
import java.util.stream.DoubleStream;
import org.semiflow.net.InputException;

/**
 * Machines with their own scheduler.
 *
 * @param speeds of each machine; 1 is the speed that runtimes were measured at
 * @param local whether each machine keeps its own files, and fetches only those that it lacks
 * @param bandwidth the bytes a second from the site's storage to a machine; may be infinite
 * @param links by other site, the bytes a second between the two
 */
public record Site(
    String name, double[] speeds, boolean local, double bandwidth, Map<String, Double> links) {
  public static final double BANDWIDTH = 15e6;
  static final int MOST_MACHINES = 1_000_000;

  public Site {
    InputException.require(
        speeds.length > 0 && bandwidth > 0 && DoubleStream.of(speeds).allMatch(speed -> speed > 0),
        "a site needs a machine, and speeds and a bandwidth above 0");
  }

  /** Equal machines with shared storage. */
  public static Site of(int machines) {
    InputException.require(
        machines >= 1 && machines <= MOST_MACHINES, "a site has from 1 to 1,000,000 machines");
    return new Site(
        "site",
        DoubleStream.generate(() -> 1).limit(machines).toArray(),
        false,
        BANDWIDTH,
        Map.of());
  }
}
