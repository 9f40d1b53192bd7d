/** The engine that answers questions on decision diagrams. */
@NullMarked
package org.semiflow.verifier.engines.symbolic;

import org.jspecify.annotations.NullMarked;
