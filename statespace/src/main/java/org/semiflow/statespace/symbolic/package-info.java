/** Sets of markings as multi-valued decision diagrams, built by saturation. */
@Internal
@NullMarked
package org.semiflow.statespace.symbolic;

import org.jspecify.annotations.NullMarked;
import org.semiflow.net.Internal;
