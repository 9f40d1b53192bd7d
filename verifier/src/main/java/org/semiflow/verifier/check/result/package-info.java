/** What a check of evidence comes to. */
@NullMarked
package org.semiflow.verifier.check.result;

import org.jspecify.annotations.NullMarked;
