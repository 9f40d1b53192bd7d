/** Graph plumbing that the CTL and LTL algorithms share, on primitive arrays. */
@Internal
@NullMarked
package org.semiflow.logic.search;

import org.jspecify.annotations.NullMarked;
import org.semiflow.net.Internal;
