package org.semiflow.dataflow.schedule;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.eclipse.collections.impl.list.mutable.primitive.IntArrayList;

/**
 * How tasks are grouped into jobs.
 *
 * @param jobs how many jobs each level is cut into, or 0
 * @param size otherwise, how many tasks go into a job
 * @param delayForEachTask whether the clustering delay is for each task, and not for each job
 */
public record Clustering(Method method, int jobs, int size, boolean delayForEachTask) {
  public static final Clustering NONE = new Clustering(Method.NONE, 0, 1, false);

  /** The ways to group. */
  public enum Method {
    NONE,
    /** Tasks of one level. */
    HORIZONTAL,
    /** Chains in which each task has one child, and that has one parent. */
    VERTICAL,
    /** Tasks of one level, each with its chain. */
    BLOCK
  }

  /**
   * The tasks of each job, parents first. Jobs are in the order of their first tasks, and no job
   * has tasks that are mapped to different sites.
   */
  Adjacency apply(Dag dag, int[] sites) {
    int[] heads = new int[dag.size()];
    Adjacency levels = Adjacency.grouping(dag.levels);
    boolean chains = method == Method.VERTICAL || method == Method.BLOCK;
    for (int level = 1; level < levels.size(); level++) {
      Map<Integer, IntArrayList> free = new HashMap<>();
      for (int i = levels.starts[level]; i < levels.starts[level + 1]; i++) {
        int task = levels.targets[i];
        int parent = chains && dag.parents.count(task) == 1 ? dag.parents.first(task) : -1;
        boolean follows =
            parent >= 0 && dag.children.count(parent) == 1 && sites[parent] == sites[task];
        heads[task] = follows ? heads[parent] : task;
        if (!follows && (method == Method.HORIZONTAL || method == Method.BLOCK)) {
          free.computeIfAbsent(sites[task], absent -> new IntArrayList()).add(task);
        }
      }
      free.values().forEach(tasks -> cut(tasks, heads));
    }
    int[] numbers = new int[heads.length];
    int count = 0;
    for (int task = 0; task < heads.length; task++) {
      numbers[task] = heads[task] == task ? count++ : -1;
    }
    return new Adjacency(
        count,
        IntArrayList.newListWith(
            IntStream.of(dag.order).map(task -> numbers[heads[task]]).toArray()),
        IntArrayList.newListWith(dag.order));
  }

  /** Sizes differ by one at most, and the larger come first. */
  private void cut(IntArrayList tasks, int[] heads) {
    for (int start = 0, made = 0; start < tasks.size(); made++) {
      int left = tasks.size() - start;
      int end = start + (jobs > 0 ? (left - 1) / (jobs - made) + 1 : Math.min(size, left));
      for (int head = tasks.get(start); start < end; start++) {
        heads[tasks.get(start)] = head;
      }
    }
  }
}
