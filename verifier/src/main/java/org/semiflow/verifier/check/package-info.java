/**
 * Checks evidence with no search and no solver. It shares nothing with the engines but the firing
 * rule.
 */
@NullMarked
package org.semiflow.verifier.check;

import org.jspecify.annotations.NullMarked;
