package org.semiflow.dataflow.delay;

import java.util.Map;
import java.util.Optional;

/**
 * A bound on the delay of every item, over all time and all conforming inputs. It is exact for one
 * task with a periodic source, and safe but perhaps too high for more.
 *
 * @param maxDelay in seconds; infinite if the method gives none
 * @param stages the bound for each task instance and link, the wait in its queue included
 * @param obstacle why there is no bound
 */
public record DirectBound(double maxDelay, Map<String, Double> stages, Optional<String> obstacle) {}
