/** Discrete-event simulation. */
@NullMarked
package org.semiflow.performance.simulation;

import org.jspecify.annotations.NullMarked;
