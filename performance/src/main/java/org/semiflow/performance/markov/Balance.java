package org.semiflow.performance.markov;

import java.util.Arrays;
import org.semiflow.net.Effort;
import org.semiflow.net.Memory;

/** The balance equations of a chain: what leaves each state, less what enters it, is zero. */
final class Balance {
  private final int[] starts;
  private final int[] sources;
  private final double[] rates;
  private final double[] exits;

  /** Where the edges from later states begin, among each state's own. */
  private final int[] middles;

  private final Effort effort;

  Balance(Chain incoming, double[] exits, Effort effort) {
    starts = incoming.starts();
    sources = incoming.targets();
    rates = incoming.rates();
    this.exits = exits;
    this.effort = effort;
    middles = Arrays.copyOf(starts, exits.length);
    for (int state = 0; state < exits.length; state++) {
      while (middles[state] < starts[state + 1] && sources[middles[state]] < state) {
        middles[state]++;
      }
    }
  }

  int size() {
    return exits.length;
  }

  private double inflow(double[] x, int from, int to) {
    double sum = 0;
    for (int edge = from; edge < to; edge++) {
      sum += rates[edge] * x[sources[edge]];
    }
    return sum;
  }

  private double imbalance(double[] x, int state) {
    return exits[state] * x[state] - inflow(x, starts[state], starts[state + 1]);
  }

  /** The flow that is out of balance, as a part of all flow. */
  double residual(double[] x) {
    double excess = 0;
    for (int state = 0; state < x.length; state++) {
      excess += Math.abs(imbalance(x, state));
    }
    return excess / dot(exits, x);
  }

  /** A Gauss-Seidel sweep each way. */
  void relax(double[] x) {
    for (int i = 0; i < 2 * x.length; i++) {
      int state = i < x.length ? i : 2 * x.length - 1 - i;
      x[state] = inflow(x, starts[state], starts[state + 1]) / exits[state];
    }
    effort.spend(sources.length / 2);
  }

  /**
   * Sets {@code solved} to the preconditioner's inverse of a vector, and {@code image} to its
   * imbalance.
   */
  private void apply(double[] vector, double[] solved, double[] image) {
    for (int state = 0; state < vector.length; state++) {
      solved[state] =
          (vector[state] + inflow(solved, starts[state], middles[state])) / exits[state];
    }
    for (int state = vector.length - 1; state >= 0; state--) {
      // What later states give cancels here, which saves half of a product (Eisenstat 1981).
      image[state] = exits[state] * solved[state];
      solved[state] += inflow(solved, middles[state], starts[state + 1]) / exits[state];
    }
    for (int state = 0; state < vector.length; state++) {
      image[state] -= inflow(solved, starts[state], middles[state]);
    }
    effort.spend(sources.length / 2);
  }

  /** Improves x by BiCGSTAB, until it is close enough, breaks down, or has had its iterations. */
  void biconjugate(double[] x, int iterations, double tolerance) {
    Memory.require(48L * x.length);
    double[] r = new double[x.length];
    Arrays.setAll(r, state -> -imbalance(x, state));
    double[] shadow = r.clone();
    double[] p = r.clone();
    double[] v = new double[x.length];
    double[] t = new double[x.length];
    double[] step = new double[x.length];
    double enough = tolerance * dot(exits, x);
    double rho = dot(shadow, r);
    for (int iteration = 0; iteration < iterations; iteration++) {
      apply(p, step, v);
      double alpha = rho / dot(shadow, v);
      if (!Double.isFinite(alpha) || advance(x, r, alpha, step, v) <= enough) {
        return;
      }
      apply(r, step, t);
      double omega = dot(t, r) / dot(t, t);
      if (!Double.isFinite(omega) || omega == 0 || advance(x, r, omega, step, t) <= enough) {
        return;
      }
      double previous = rho;
      rho = dot(shadow, r);
      double beta = rho / previous * alpha / omega;
      for (int i = 0; i < p.length; i++) {
        p[i] = r[i] + beta * (p[i] - omega * v[i]);
      }
    }
  }

  /** Takes a step, and returns the size of what is left. */
  private static double advance(
      double[] x, double[] r, double length, double[] step, double[] image) {
    double left = 0;
    for (int i = 0; i < x.length; i++) {
      x[i] += length * step[i];
      r[i] -= length * image[i];
      left += Math.abs(r[i]);
    }
    return left;
  }

  private static double dot(double[] a, double[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += a[i] * b[i];
    }
    return sum;
  }
}
