package org.semiflow.net;

import java.util.Map;

/**
 * The properties that a model's own file states, as text.
 *
 * @param claims by the line on which each starts
 * @param ended the condition that all processes have ended properly, or empty
 * @param failed the condition that one has failed an assertion or left a range, or empty
 */
public record Specification(String file, Map<Integer, String> claims, String ended, String failed) {
  public static final Specification NONE = new Specification("", Map.of(), "", "");
}
