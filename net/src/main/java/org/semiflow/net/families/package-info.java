/** Nets that scale with one number, for benchmarks and tests. */
@NullMarked
package org.semiflow.net.families;

import org.jspecify.annotations.NullMarked;
