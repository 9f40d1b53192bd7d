/** Timed nets, and the measures that their analyses give. */
@NullMarked
package org.semiflow.performance;

import org.jspecify.annotations.NullMarked;
