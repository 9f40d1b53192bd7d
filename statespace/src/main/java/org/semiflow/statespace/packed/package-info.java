/** Markings packed into a few words, and nets and conditions compiled to work on them. */
@Internal
@NullMarked
package org.semiflow.statespace.packed;

import org.jspecify.annotations.NullMarked;
import org.semiflow.net.Internal;
