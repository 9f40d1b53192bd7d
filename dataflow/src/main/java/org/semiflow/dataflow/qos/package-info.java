/** Token-bucket admission on elastic nodes (Tolosana-Calasanz et al. 2012). */
@NullMarked
package org.semiflow.dataflow.qos;

import org.jspecify.annotations.NullMarked;
