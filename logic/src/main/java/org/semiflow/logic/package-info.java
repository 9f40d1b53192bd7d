/** Formulas of CTL and LTL, their text and XML syntaxes, and their simplification. */
@NullMarked
package org.semiflow.logic;

import org.jspecify.annotations.NullMarked;
