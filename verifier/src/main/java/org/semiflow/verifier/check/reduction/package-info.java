/** Tests the premises of reduction steps, with no code of the reducer. */
@NullMarked
package org.semiflow.verifier.check.reduction;

import org.jspecify.annotations.NullMarked;
