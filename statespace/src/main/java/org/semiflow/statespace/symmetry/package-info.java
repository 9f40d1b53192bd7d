/** State spaces up to symmetry, which keep one marking of each orbit. */
@Internal
@NullMarked
package org.semiflow.statespace.symmetry;

import org.jspecify.annotations.NullMarked;
import org.semiflow.net.Internal;
