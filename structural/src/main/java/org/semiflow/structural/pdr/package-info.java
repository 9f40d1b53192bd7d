/** Property-directed reachability: inductive invariants that no linear argument finds. */
@Internal
@NullMarked
package org.semiflow.structural.pdr;

import org.jspecify.annotations.NullMarked;
import org.semiflow.net.Internal;
