/** Searches of a reduced graph for a marking, or for a terminal component. */
@Internal
@NullMarked
package org.semiflow.logic.reach;

import org.jspecify.annotations.NullMarked;
import org.semiflow.net.Internal;
