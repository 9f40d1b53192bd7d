/** Markings packed into a few words, and nets and conditions compiled to work on them. */
@NullMarked
package org.semiflow.statespace.packed;

import org.jspecify.annotations.NullMarked;
