/** Exact measures of stochastic nets, through their Markov chains. */
@NullMarked
package org.semiflow.performance.markov;

import org.jspecify.annotations.NullMarked;
