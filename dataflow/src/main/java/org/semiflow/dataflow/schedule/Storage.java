package org.semiflow.dataflow.schedule;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.eclipse.collections.impl.set.mutable.primitive.LongHashSet;

/** Where files are, in one run. A file that no job has written is in the storage of every site. */
final class Storage {
  private final Jobs jobs;
  private final int[] origins;
  private final boolean[] local;
  private final LongHashSet copies = new LongHashSet();

  Storage(Jobs jobs) {
    this.jobs = jobs;
    origins = new int[jobs.dag.sizes.length];
    Arrays.fill(origins, -1);
    local = new boolean[jobs.setup.sites().size()];
    for (int site = 0; site < local.length; site++) {
      local[site] = jobs.setup.sites().get(site).local();
    }
  }

  /** The site where a file was written, or -1. */
  int origin(int file) {
    return origins[file];
  }

  boolean isLocal(int machine) {
    return local[jobs.siteOf[machine]];
  }

  boolean has(int machine, int file) {
    return isLocal(machine) && copies.contains((long) machine << 32 | file);
  }

  /** Notes that a task has succeeded on a machine. */
  void ran(int task, int machine) {
    Adjacency outputs = jobs.dag.outputs;
    for (int i = outputs.starts[task]; i < outputs.starts[task + 1]; i++) {
      origins[outputs.targets[i]] = jobs.siteOf[machine];
    }
    if (isLocal(machine)) {
      IntStream.concat(outputs.of(task), jobs.dag.inputs.of(task))
          .forEach(file -> copies.add((long) machine << 32 | file));
    }
  }
}
