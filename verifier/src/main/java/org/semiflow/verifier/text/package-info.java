/** Evidence in words, in the net's own names. */
@Internal
@NullMarked
package org.semiflow.verifier.text;

import org.jspecify.annotations.NullMarked;
import org.semiflow.net.Internal;
