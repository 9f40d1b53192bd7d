/** LTSmin as one more engine. It runs in a child process, and sees the net through PINS. */
@Internal
@NullMarked
package org.semiflow.ltsmin;

import org.jspecify.annotations.NullMarked;
import org.semiflow.net.Internal;
