/** Sets of packed markings that many threads fill at once. */
@NullMarked
package org.semiflow.statespace.store;

import org.jspecify.annotations.NullMarked;
