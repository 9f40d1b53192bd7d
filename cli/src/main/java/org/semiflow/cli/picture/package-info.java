/** Plots, charts and drawings, as SVG. */
@NullMarked
package org.semiflow.cli.picture;

import org.jspecify.annotations.NullMarked;
