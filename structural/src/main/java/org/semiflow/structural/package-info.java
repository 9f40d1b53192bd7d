/**
 * What the arcs of a net prove without search: flows, semiflows, bounds, siphons, traps and
 * classes.
 */
@NullMarked
package org.semiflow.structural;

import org.jspecify.annotations.NullMarked;
