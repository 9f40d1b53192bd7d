/** Property-directed reachability: inductive invariants that no linear argument finds. */
@NullMarked
package org.semiflow.structural.pdr;

import org.jspecify.annotations.NullMarked;
