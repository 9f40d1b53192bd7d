/** The algorithms of the other modules, wrapped as engines. */
@Internal
@NullMarked
package org.semiflow.verifier.engines;

import org.jspecify.annotations.NullMarked;
import org.semiflow.net.Internal;
