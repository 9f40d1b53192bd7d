/** State spaces up to symmetry, which keep one marking of each orbit. */
@NullMarked
package org.semiflow.statespace.symmetry;

import org.jspecify.annotations.NullMarked;
