package org.semiflow.performance;

import com.google.ortools.linearsolver.MPSolver;
import com.google.ortools.linearsolver.MPSolverParameters;
import org.semiflow.structural.linear.NativeSolver;

/** The solvers of OR-Tools, for analyses that have no result without one. */
public final class Solvers {
  private Solvers() {}

  /** Throws {@link Unavailable} if the native library cannot be loaded. */
  public static void load() {
    NativeSolver.failure()
        .ifPresent(
            reason -> {
              throw new Unavailable(reason);
            });
  }

  public static MPSolver linear(boolean integers) {
    load();
    return MPSolver.createSolver(integers ? "SCIP" : "GLOP");
  }

  /** Solves with no gap between the solution and the bound; by default one of 10^-4 is left. */
  public static MPSolver.ResultStatus solveExactly(MPSolver solver) {
    MPSolverParameters parameters = new MPSolverParameters();
    parameters.setDoubleParam(MPSolverParameters.DoubleParam.RELATIVE_MIP_GAP, 0);
    try {
      return solver.solve(parameters);
    } finally {
      parameters.delete();
    }
  }
}
