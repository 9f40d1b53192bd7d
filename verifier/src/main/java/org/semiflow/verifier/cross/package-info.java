/** Has every engine answer on its own, and holds answers and structure against each other. */
@Internal
@NullMarked
package org.semiflow.verifier.cross;

import org.jspecify.annotations.NullMarked;
import org.semiflow.net.Internal;
