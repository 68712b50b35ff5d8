/**
 * SQL expressions. Text becomes {@code Syntax}, which {@code Binder} checks against a schema and turns into a tree of
 * {@code Expression}s, each of which computes a whole column.
 */
@NullMarked
package dev.tidewater.internal.expression;

import org.jspecify.annotations.NullMarked;
