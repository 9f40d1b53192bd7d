package org.semiflow.performance.markov;

import java.util.Arrays;
import org.semiflow.net.Effort;
import org.semiflow.net.Memory;
import org.semiflow.net.Numerals;
import org.semiflow.performance.Unavailable;

/**
 * The stationary distribution of an irreducible chain.
 *
 * <p>A chain with a narrow band is solved by the elimination of Grassmann, Taksar and Heyman
 * (1985), which never subtracts, and so stays accurate however far apart the rates are. It costs
 * the states times the band squared. Any other goes to BiCGSTAB (van der Vorst 1992),
 * preconditioned by symmetric Gauss-Seidel.
 *
 * @param residual the flow that is out of balance, as a part of all flow
 */
record Stationary(double[] probabilities, double residual) {
  static final double TOLERANCE = 1e-12;

  private static final double MOST_DIRECT_WORK = 3e9;
  private static final long MOST_DIRECT_ENTRIES = 1 << 26;
  private static final int MOST_ITERATIONS = 20_000;
  private static final int FIRST_SWEEPS = 10;
  private static final int RESTART_AFTER = 400;

  /**
   * Solves a chain.
   *
   * @throws Unavailable if the residual stays above the tolerance
   */
  static Stationary of(Chain chain, Effort effort) {
    int band = 0;
    for (int state = 0; state < chain.size(); state++) {
      for (int edge = chain.firstEdge(state); edge < chain.endEdge(state); edge++) {
        band = Math.max(band, Math.abs(chain.target(edge) - state));
      }
    }
    boolean narrow =
        (double) chain.size() * band * band < MOST_DIRECT_WORK
            && chain.size() * (2L * band + 1) < MOST_DIRECT_ENTRIES;
    return of(chain, narrow ? band : -1, effort);
  }

  /** By elimination within a band, or by iteration if that is negative. */
  static Stationary of(Chain chain, int band, Effort effort) {
    Balance balance = new Balance(chain.transposed(), chain.exitRates(), effort);
    double[] probabilities = band >= 0 ? eliminate(chain, band, effort) : iterate(balance);
    normalise(probabilities);
    double residual = chain.size() == 1 ? 0 : balance.residual(probabilities);
    if (!(residual <= TOLERANCE)) {
      throw new Unavailable(
          "the solution did not converge; its residual is " + Numerals.real(residual));
    }
    return new Stationary(probabilities, residual);
  }

  private static void normalise(double[] vector) {
    double sum = 0;
    for (int i = 0; i < vector.length; i++) {
      vector[i] = Math.max(0, vector[i]);
      sum += vector[i];
    }
    for (int i = 0; i < vector.length; i++) {
      vector[i] /= sum;
    }
  }

  /** The rate from i to j stands at {@code 2 * band * i + band + j}. */
  private static double[] eliminate(Chain chain, int band, Effort effort) {
    int size = chain.size();
    Memory.require(8L * size * (2 * band + 1));
    double[] rates = new double[size * (2 * band + 1)];
    for (int i = 0; i < size; i++) {
      for (int edge = chain.firstEdge(i); edge < chain.endEdge(i); edge++) {
        rates[2 * band * i + band + chain.target(edge)] += chain.rates()[edge];
      }
    }
    for (int last = size - 1; last > 0; last--) {
      int first = Math.max(0, last - band);
      int from = 2 * band * last + band;
      double exit = 0;
      for (int j = first; j < last; j++) {
        exit += rates[from + j];
      }
      for (int i = first; i < last; i++) {
        int row = 2 * band * i + band;
        double share = rates[row + last] / exit;
        rates[row + last] = share;
        for (int j = first; share > 0 && j < last; j++) {
          rates[row + j] += share * rates[from + j];
        }
      }
      effort.spend(2 + (long) band * band / 8);
    }
    return substitute(rates, size, band);
  }

  /**
   * Weights can pass the range of a double, so each is kept with the scale that it was found under.
   */
  private static double[] substitute(double[] shares, int size, int band) {
    double[] weights = new double[size];
    int[] scales = new int[size];
    weights[0] = 1;
    for (int j = 1; j < size; j++) {
      int scale = Integer.MIN_VALUE;
      for (int i = Math.max(0, j - band); i < j; i++) {
        scale = shares[2 * band * i + band + j] > 0 ? Math.max(scale, scales[i]) : scale;
      }
      double sum = 0;
      for (int i = Math.max(0, j - band); i < j && scale > Integer.MIN_VALUE; i++) {
        sum += Math.scalb(weights[i] * shares[2 * band * i + band + j], scales[i] - scale);
      }
      scales[j] = sum == 0 ? scales[j - 1] : scale + Math.getExponent(sum);
      weights[j] = sum == 0 ? 0 : Math.scalb(sum, -Math.getExponent(sum));
    }
    int top = Arrays.stream(scales).max().orElseThrow();
    Arrays.setAll(weights, i -> Math.scalb(weights[i], scales[i] - top));
    return weights;
  }

  private static double[] iterate(Balance balance) {
    double[] x = new double[balance.size()];
    Arrays.fill(x, 1.0 / x.length);
    for (int done = 0; done < MOST_ITERATIONS; done += RESTART_AFTER) {
      for (int sweep = 0; sweep < FIRST_SWEEPS; sweep++) {
        balance.relax(x);
      }
      normalise(x);
      if (balance.residual(x) <= TOLERANCE / 2) {
        break;
      }
      double[] improved = x.clone();
      balance.biconjugate(improved, RESTART_AFTER, TOLERANCE / 10);
      double sum = Arrays.stream(improved).sum();
      if (Double.isFinite(sum) && sum != 0) {
        Arrays.setAll(x, i -> Math.max(0, improved[i] / sum));
      }
    }
    return x;
  }
}
