/** Stubborn sets, which fire only some of the transitions that a marking enables. */
@NullMarked
package org.semiflow.statespace.stubborn;

import org.jspecify.annotations.NullMarked;
