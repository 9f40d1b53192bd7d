/** Has every engine answer on its own, and holds answers and structure against each other. */
@NullMarked
package org.semiflow.verifier.cross;

import org.jspecify.annotations.NullMarked;
