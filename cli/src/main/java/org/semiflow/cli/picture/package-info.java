/** Plots, charts and drawings, as SVG. */
@Internal
@NullMarked
package org.semiflow.cli.picture;

import org.jspecify.annotations.NullMarked;
import org.semiflow.net.Internal;
