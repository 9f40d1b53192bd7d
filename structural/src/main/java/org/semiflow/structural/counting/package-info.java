/** Reductions that keep the number of markings and edges, and the token maxima. */
@NullMarked
package org.semiflow.structural.counting;

import org.jspecify.annotations.NullMarked;
