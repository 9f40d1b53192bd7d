/** The automorphisms of a net, found from its structure alone. */
@NullMarked
package org.semiflow.structural.symmetry;

import org.jspecify.annotations.NullMarked;
