/** Results as facts and tables, and their forms as text, JSON, CSV, Markdown and LaTeX. */
@Internal
@NullMarked
package org.semiflow.cli.report;

import org.jspecify.annotations.NullMarked;
import org.semiflow.net.Internal;
