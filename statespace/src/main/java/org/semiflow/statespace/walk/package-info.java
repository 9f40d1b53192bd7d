/** Random and guided walks, which store no markings and watch many goals at once. */
@NullMarked
package org.semiflow.statespace.walk;

import org.jspecify.annotations.NullMarked;
