/** The automorphisms of a net, found from its structure alone. */
@Internal
@NullMarked
package org.semiflow.structural.symmetry;

import org.jspecify.annotations.NullMarked;
import org.semiflow.net.Internal;
