/** Packed markings, their successors, and the searches over them. */
@Internal
@NullMarked
package org.semiflow.statespace;

import org.jspecify.annotations.NullMarked;
import org.semiflow.net.Internal;
