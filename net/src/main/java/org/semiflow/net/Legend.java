package org.semiflow.net;

import java.util.Map;

/**
 * What the nodes of a net stand for, if it was compiled from processes and variables.
 *
 * @param steps by transition, the process and statement that it is a case of
 * @param roles by place, where it is no plain one
 */
public record Legend(Map<Integer, String> steps, Map<Integer, Role> roles) {
  public static final Legend NONE = new Legend(Map.of(), Map.of());

  /** What a place stands for. */
  public enum Role {
    PLAIN,
    /** A point in a process. */
    CONTROL,
    /** A variable, whose value is its tokens. A step takes them all, and puts the new value. */
    NUMBER,
    /** The same for a truth value. */
    FLAG,
    /** What a variable lacks to its greatest value. */
    COMPLEMENT
  }

  public Role role(int place) {
    return roles.getOrDefault(place, Role.PLAIN);
  }

  public boolean isVariable(int place) {
    return role(place) == Role.NUMBER || role(place) == Role.FLAG;
  }
}
