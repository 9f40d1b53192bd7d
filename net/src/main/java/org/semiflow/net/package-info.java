/** Place/transition nets, their firing rule, conditions on markings, and traces. */
@NullMarked
package org.semiflow.net;

import org.jspecify.annotations.NullMarked;
