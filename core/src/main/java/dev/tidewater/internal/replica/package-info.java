/** Replicas of one pipeline, of which one runs. */
@NullMarked
package dev.tidewater.internal.replica;

import org.jspecify.annotations.NullMarked;
