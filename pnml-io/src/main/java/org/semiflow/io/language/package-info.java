/** Semiflow's own language for nets, processes and variables. */
@NullMarked
package org.semiflow.io.language;

import org.jspecify.annotations.NullMarked;
