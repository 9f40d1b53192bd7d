/** What a check of evidence comes to. */
@Internal
@NullMarked
package org.semiflow.verifier.check.result;

import org.jspecify.annotations.NullMarked;
import org.semiflow.net.Internal;
