/** Scientific workflows with overheads and failures (Chen and Deelman 2012). */
@NullMarked
package org.semiflow.dataflow.schedule;

import org.jspecify.annotations.NullMarked;
