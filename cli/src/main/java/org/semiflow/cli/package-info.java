/** The command line: arguments in, text and JSON out. The only code that prints. */
@Internal
@NullMarked
package org.semiflow.cli;

import org.jspecify.annotations.NullMarked;
import org.semiflow.net.Internal;
