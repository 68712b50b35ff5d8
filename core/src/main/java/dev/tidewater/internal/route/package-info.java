/** Chooses a table for each row. */
@NullMarked
package dev.tidewater.internal.route;

import org.jspecify.annotations.NullMarked;
