/** Results as text for people and as JSON for programs. */
@NullMarked
package org.semiflow.cli.text;

import org.jspecify.annotations.NullMarked;
