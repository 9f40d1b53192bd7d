/** Temporal questions, answered by fixpoints over decision diagrams. */
@Internal
@NullMarked
package org.semiflow.logic.symbolic;

import org.jspecify.annotations.NullMarked;
import org.semiflow.net.Internal;
