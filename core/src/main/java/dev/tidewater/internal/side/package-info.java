/** Tables that are written beside a pipeline's own destination, exactly once: routes and dead letters. */
@NullMarked
package dev.tidewater.internal.side;

import org.jspecify.annotations.NullMarked;
