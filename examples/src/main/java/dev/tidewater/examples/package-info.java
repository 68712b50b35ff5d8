/** Pipelines that run on this machine alone, with {@code examples/run NAME}. */
@NullMarked
package dev.tidewater.examples;

import org.jspecify.annotations.NullMarked;
