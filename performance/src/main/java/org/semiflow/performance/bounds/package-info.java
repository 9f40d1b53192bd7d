/** What the structure of a timed net says of its speed, and how to size it. */
@NullMarked
package org.semiflow.performance.bounds;

import org.jspecify.annotations.NullMarked;
