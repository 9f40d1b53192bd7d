/** Packed markings, their successors, and the searches over them. */
@NullMarked
package org.semiflow.statespace;

import org.jspecify.annotations.NullMarked;
