/** Campaigns of models, commands and configurations, run locally or on Slurm. */
@Internal
@NullMarked
package org.semiflow.experiments;

import org.jspecify.annotations.NullMarked;
import org.semiflow.net.Internal;
