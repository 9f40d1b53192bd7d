package org.semiflow.net;

/** Where a drawing puts a node, in pixels; {@code y} grows downwards. */
public record Position(double x, double y) {}
