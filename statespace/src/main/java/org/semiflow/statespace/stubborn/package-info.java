/** Stubborn sets, which fire only some of the transitions that a marking enables. */
@Internal
@NullMarked
package org.semiflow.statespace.stubborn;

import org.jspecify.annotations.NullMarked;
import org.semiflow.net.Internal;
