/** Evidence as a file: written after a run, and checked later against the net alone. */
@NullMarked
package org.semiflow.verifier.evidence;

import org.jspecify.annotations.NullMarked;
