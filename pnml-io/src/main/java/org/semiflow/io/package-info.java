/** Every net format, in and out. Start at {@link org.semiflow.io.NetFiles}. */
@NullMarked
package org.semiflow.io;

import org.jspecify.annotations.NullMarked;
