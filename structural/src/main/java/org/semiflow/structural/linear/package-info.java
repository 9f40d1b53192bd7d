/** Proofs by linear arithmetic: the state equation, its refinements, and their certificates. */
@NullMarked
package org.semiflow.structural.linear;

import org.jspecify.annotations.NullMarked;
