/** Decides which engine works on which goal, on which net, and when. */
@Internal
@NullMarked
package org.semiflow.verifier.portfolio;

import org.jspecify.annotations.NullMarked;
import org.semiflow.net.Internal;
