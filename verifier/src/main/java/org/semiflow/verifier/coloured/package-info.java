/** What can be decided about a coloured net without unfolding it. */
@NullMarked
package org.semiflow.verifier.coloured;

import org.jspecify.annotations.NullMarked;
