/** Checks and stores linear certificates, with no solver and no code of the prover. */
@NullMarked
package org.semiflow.verifier.check.linear;

import org.jspecify.annotations.NullMarked;
