/** Results as facts and tables, and their forms as text, JSON, CSV, Markdown and LaTeX. */
@NullMarked
package org.semiflow.cli.report;

import org.jspecify.annotations.NullMarked;
