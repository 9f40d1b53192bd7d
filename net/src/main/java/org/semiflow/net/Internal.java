package org.semiflow.net;

/**
 * Marks a package whose public classes serve Semiflow's other modules, and may change at any time.
 */
@java.lang.annotation.Documented
@java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME)
@java.lang.annotation.Target(java.lang.annotation.ElementType.PACKAGE)
public @interface Internal {}
