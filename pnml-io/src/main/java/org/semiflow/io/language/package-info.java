/** Semiflow's own language for nets, processes and variables. */
@Internal
@NullMarked
package org.semiflow.io.language;

import org.jspecify.annotations.NullMarked;
import org.semiflow.net.Internal;
