/** Fetches, compiles and loads a function from a URI. */
@NullMarked
package dev.tidewater.internal.function;

import org.jspecify.annotations.NullMarked;
