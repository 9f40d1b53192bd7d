/** Seeded random inputs, and the naive references that engines are compared with. */
@Internal
@NullMarked
package org.semiflow.testkit;

import org.jspecify.annotations.NullMarked;
import org.semiflow.net.Internal;
