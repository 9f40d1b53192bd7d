/** Properties in, verdicts with evidence out. */
@NullMarked
package org.semiflow.verifier;

import org.jspecify.annotations.NullMarked;
