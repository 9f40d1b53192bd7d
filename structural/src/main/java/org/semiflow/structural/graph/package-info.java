/** Directed graphs over numbers, and their components. */
@Internal
@NullMarked
package org.semiflow.structural.graph;

import org.jspecify.annotations.NullMarked;
import org.semiflow.net.Internal;
