/** Checks the evidence for CTL and LTL verdicts by replay, with no search and no automaton. */
@NullMarked
package org.semiflow.verifier.check.temporal;

import org.jspecify.annotations.NullMarked;
