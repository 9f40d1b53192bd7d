package org.semiflow.verifier.portfolio;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.semiflow.net.Effort;

/**
 * Shares a few cores among many tasks, by least attained service. The tasks of one name form a
 * lane. The lane that has had the least time for its weight runs next, and in it the task that has.
 * Cheap work therefore finishes first, whatever the time limit, and a technique gets its share
 * however many tasks the others have. A lane weighs more for a while after each success.
 *
 * <p>Each task has a thread, but only as many run as there are cores. A task gives way where it
 * reports to its {@link Effort}, and keeps its state on its stack meanwhile.
 */
public final class Scheduler implements AutoCloseable {
  /** A deadline that never comes. */
  public static final long NEVER = Long.MAX_VALUE;

  private static final long SHORTEST_SLICE = 4_000_000;
  private static final long LONGEST_SLICE = 80_000_000;
  private static final long SHORTEST_MEMORY = 100_000_000;
  private static final double MOST_HEAT = 3;
  private static final long NANOS_A_UNIT = 10;
  private static final long STACK_BYTES = 512L << 20;

  /** Without a deadline, endless tasks get this long together once nothing else is left. */
  private static final long LAST_CHANCE = 3_000_000_000L;

  /**
   * A task's claim on the cores.
   *
   * @param lane the share of its lane, beside those of other lanes
   * @param weight its share within the lane; with 0 it takes only a core that would be idle
   * @param delayMillis it waits until the lane's tasks of weight 1 have had this long
   * @param endless whether it might never end by itself
   */
  public record Share(double lane, double weight, double delayMillis, boolean endless) {
    public static final Share FULL = of(1);

    public static Share of(double lane) {
      return new Share(lane, 1, 0, false);
    }

    public static Share endless(double lane) {
      return new Share(lane, 1, 0, true);
    }
  }

  /** The tasks of one name. */
  private static final class Lane {
    double pass;
    long served;
    int tasks;

    /** Recent successes, which fade as the lane is served. */
    double heat;

    void charge(long nanos, double weight) {
      pass += (double) nanos / (weight * (1 + heat));
      served += nanos;
      double memory = Math.max(SHORTEST_MEMORY, served / 4.0);
      heat *= memory / (memory + (double) nanos);
    }
  }

  private final int cores;
  private final boolean countsWork;
  private final List<Task> waiting = new ArrayList<>();
  private final Map<String, Lane> lanes = new HashMap<>();
  private final List<Throwable> failures = new ArrayList<>();
  private int running;
  private int finite;
  private long endlessOnly;
  private volatile int spareCores;
  private volatile boolean closed;

  /**
   * With {@code countsWork}, time is reckoned from reported work, so that one core repeats a run.
   */
  public Scheduler(int cores, boolean countsWork) {
    this.cores = cores;
    this.countsWork = countsWork;
  }

  public int cores() {
    return cores;
  }

  /** Adds a task, which is stopped as soon as it is no longer wanted. */
  public synchronized void spawn(
      String name, Share share, BooleanSupplier wanted, Consumer<Effort> body) {
    Lane lane = lanes.computeIfAbsent(name, absent -> new Lane());
    if (lane.tasks == 0) {
      // A lane saves up no time while it has nothing to do.
      double least = Double.POSITIVE_INFINITY;
      for (Lane other : lanes.values()) {
        least = other.tasks > 0 ? Math.min(least, other.pass) : least;
      }
      lane.pass = Double.isInfinite(least) ? lane.pass : Math.max(lane.pass, least);
    }
    lane.tasks += share.weight > 0 ? 1 : 0;
    waiting.add(new Task(name, lane, share, wanted, body));
    finite += share.endless ? 0 : 1;
    dispatch();
  }

  /**
   * Waits until {@code done}, no task is left, or {@link System#nanoTime} reaches the deadline.
   * Call {@link #wake} when {@code done} may have changed.
   */
  public synchronized void await(BooleanSupplier done, long deadline) {
    try {
      while (!done.getAsBoolean() && running + waiting.size() > 0) {
        if (deadline == NEVER ? endlessOnly > LAST_CHANCE : deadline - System.nanoTime() <= 0) {
          return;
        }
        TimeUnit.NANOSECONDS.timedWait(
            this, deadline == NEVER ? LAST_CHANCE : deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Tells that a task of this name has had a success. */
  public synchronized void reward(String name) {
    Lane lane = lanes.get(name);
    if (lane != null) {
      lane.heat = Math.min(MOST_HEAT, lane.heat + 1);
    }
  }

  public synchronized void wake() {
    notifyAll();
  }

  /** What tasks have thrown. A task that fails ends alone. */
  public synchronized List<Throwable> failures() {
    return List.copyOf(failures);
  }

  /** Stops all tasks. Those that are running end at their next report. */
  @Override
  public synchronized void close() {
    closed = true;
    dispatch();
  }

  private void dispatch() {
    while (running < cores && !waiting.isEmpty()) {
      Task next = waiting.remove(mostDeserving());
      if (next.thread == null && !next.isWanted()) {
        next.retire();
      } else {
        running++;
        next.resume();
      }
    }
    spareCores = cores - running;
    if (running == 0 || endlessOnly > LAST_CHANCE) {
      notifyAll();
    }
  }

  /** Tasks that are no longer wanted come first, so that they let go of their memory. */
  private int mostDeserving() {
    int best = 0;
    for (int i = 0; i < waiting.size(); i++) {
      if (!waiting.get(i).isWanted()) {
        return i;
      }
      best = waiting.get(i).precedes(waiting.get(best)) ? i : best;
    }
    return best;
  }

  private final class Task extends Effort {
    final String name;
    final Lane lane;
    final Share share;
    final BooleanSupplier wanted;
    final Consumer<Effort> body;
    final Semaphore turn = new Semaphore(0);
    @Nullable Thread thread;
    long served;
    long sliceStart;

    Task(String name, Lane lane, Share share, BooleanSupplier wanted, Consumer<Effort> body) {
      this.lane = lane;
      this.name = name;
      this.share = share;
      this.wanted = wanted;
      this.body = body;
    }

    boolean isWanted() {
      return !closed && wanted.getAsBoolean();
    }

    boolean precedes(Task other) {
      if (share.weight == 0 || other.share.weight == 0) {
        return share.weight == other.share.weight
            ? served / share.lane < other.served / other.share.lane
            : other.share.weight == 0;
      }
      return lane.equals(other.lane) ? pass() < other.pass() : lane.pass < other.lane.pass;
    }

    double pass() {
      return share.delayMillis * 1e6 + (double) served / share.weight;
    }

    void charge(long nanos) {
      served += nanos;
      lane.charge(share.weight > 0 ? nanos : 0, share.lane);
    }

    void retire() {
      finite -= share.endless ? 0 : 1;
      lane.tasks -= share.weight > 0 ? 1 : 0;
    }

    long now() {
      return countsWork ? spent() * NANOS_A_UNIT : System.nanoTime();
    }

    long slice() {
      return Math.max(SHORTEST_SLICE, Math.min(LONGEST_SLICE, served / 4));
    }

    void resume() {
      if (thread != null) {
        turn.release();
        return;
      }
      Thread started = new Thread(null, this::live, "semiflow-" + name, STACK_BYTES);
      started.setDaemon(true);
      thread = started;
      started.start();
    }

    private void live() {
      Throwable failure = null;
      try {
        sliceStart = now();
        body.accept(this);
      } catch (RuntimeException | Error e) {
        failure = e instanceof Stopped ? null : e;
      }
      synchronized (Scheduler.this) {
        if (failure != null) {
          failures.add(failure);
        }
        running--;
        charge(now() - sliceStart);
        retire();
        dispatch();
        Scheduler.this.notifyAll();
      }
    }

    @Override
    protected void checkpoint(long units) {
      if (now() - sliceStart >= slice()) {
        giveWay(now() - sliceStart);
      }
      if (!isWanted()) {
        throw new Stopped();
      }
    }

    @Override
    public void idle() {
      if (!countsWork) {
        LockSupport.parkNanos(spareCores > 0 || cores > 1 ? 500_000 : 0);
      }
      giveWay(Math.max(slice(), now() - sliceStart));
      checkpoint(0);
    }

    @Override
    public int cores() {
      return 1 + spareCores;
    }

    private void giveWay(long elapsed) {
      synchronized (Scheduler.this) {
        charge(elapsed);
        endlessOnly = finite == 0 ? endlessOnly + elapsed : 0;
        running--;
        waiting.add(this);
        dispatch();
      }
      turn.acquireUninterruptibly();
      sliceStart = now();
    }
  }
}
