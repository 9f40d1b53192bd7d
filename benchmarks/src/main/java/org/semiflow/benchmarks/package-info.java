/** JMH benchmarks of the explicit engine. */
@NullMarked
package org.semiflow.benchmarks;

import org.jspecify.annotations.NullMarked;
