/** Streaming applications as composed nets (Tolosana-Calasanz, Bañares and Colom 2014). */
@NullMarked
package org.semiflow.dataflow.compose;

import org.jspecify.annotations.NullMarked;
