/** What engines share: questions, goals, answers and their evidence. */
@NullMarked
package org.semiflow.logic.engine;

import org.jspecify.annotations.NullMarked;
