/** Random and guided walks, which store no markings and watch many goals at once. */
@Internal
@NullMarked
package org.semiflow.statespace.walk;

import org.jspecify.annotations.NullMarked;
import org.semiflow.net.Internal;
