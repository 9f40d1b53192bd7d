/** Reductions that keep the number of markings and edges, and the token maxima. */
@Internal
@NullMarked
package org.semiflow.structural.counting;

import org.jspecify.annotations.NullMarked;
import org.semiflow.net.Internal;
