/**
 * What users write: a {@link dev.tidewater.Pipeline}, its parts, and the engine that runs it.
 *
 * @serial exclude
 */
@NullMarked
package dev.tidewater;

import org.jspecify.annotations.NullMarked;
