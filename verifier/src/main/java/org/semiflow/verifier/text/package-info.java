/** Evidence in words, in the net's own names. */
@NullMarked
package org.semiflow.verifier.text;

import org.jspecify.annotations.NullMarked;
