/** JMH benchmarks of the explicit engine. */
@Internal
@NullMarked
package org.semiflow.benchmarks;

import org.jspecify.annotations.NullMarked;
import org.semiflow.net.Internal;
