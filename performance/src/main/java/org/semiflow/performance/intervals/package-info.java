/** Verification that respects firing intervals, in discrete time. */
@NullMarked
package org.semiflow.performance.intervals;

import org.jspecify.annotations.NullMarked;
