/** Sets of markings as multi-valued decision diagrams, built by saturation. */
@NullMarked
package org.semiflow.statespace.symbolic;

import org.jspecify.annotations.NullMarked;
