/** Sets of packed markings that many threads fill at once. */
@Internal
@NullMarked
package org.semiflow.statespace.store;

import org.jspecify.annotations.NullMarked;
import org.semiflow.net.Internal;
