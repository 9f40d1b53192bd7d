/** What the five dataflow systems share: model files, queues and time. */
@NullMarked
package org.semiflow.dataflow;

import org.jspecify.annotations.NullMarked;
