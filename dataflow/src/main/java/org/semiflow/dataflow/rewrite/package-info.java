/** Rewriting, costing and placing stream programs (Dowland 2022). */
@NullMarked
package org.semiflow.dataflow.rewrite;

import org.jspecify.annotations.NullMarked;
