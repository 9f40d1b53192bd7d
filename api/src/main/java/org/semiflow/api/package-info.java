/**
 * The public API. Start with {@link org.semiflow.api.PetriNet}:
 *
 * <pre>{@code
 * PetriNet net = PetriNet.load(Path.of("examples/philosophers.pnml"));
 * Answer answer = net.check(Query.deadlockFree());
 * System.out.println(answer.verdict() + ": " + answer.reason() + " " + answer.trace());
 * }</pre>
 *
 * <p>Nothing here prints. Bad input throws {@link org.semiflow.net.InputException}, whose message
 * has the file, the line and the cause. All types are immutable and safe for several threads,
 * unless they say otherwise.
 */
@NullMarked
package org.semiflow.api;

import org.jspecify.annotations.NullMarked;
