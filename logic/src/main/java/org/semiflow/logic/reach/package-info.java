/** Searches of a reduced graph for a marking, or for a terminal component. */
@NullMarked
package org.semiflow.logic.reach;

import org.jspecify.annotations.NullMarked;
