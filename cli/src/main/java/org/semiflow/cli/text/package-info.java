/** Results as text for people and as JSON for programs. */
@Internal
@NullMarked
package org.semiflow.cli.text;

import org.jspecify.annotations.NullMarked;
import org.semiflow.net.Internal;
