/** The delay of items in a deployed workflow (Nálepa, Batko and Zezula 2015). */
@NullMarked
package org.semiflow.dataflow.delay;

import org.jspecify.annotations.NullMarked;
