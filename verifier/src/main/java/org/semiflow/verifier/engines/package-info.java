/** The algorithms of the other modules, wrapped as engines. */
@NullMarked
package org.semiflow.verifier.engines;

import org.jspecify.annotations.NullMarked;
