/** Temporal questions, answered by fixpoints over decision diagrams. */
@NullMarked
package org.semiflow.logic.symbolic;

import org.jspecify.annotations.NullMarked;
