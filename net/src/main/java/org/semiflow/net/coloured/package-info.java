/** Symmetric nets (ISO/IEC 15909): their terms, unfolding, skeleton and random walks. */
@NullMarked
package org.semiflow.net.coloured;

import org.jspecify.annotations.NullMarked;
