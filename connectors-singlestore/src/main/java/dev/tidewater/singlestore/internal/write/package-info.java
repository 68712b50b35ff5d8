/** Loads, upserts, overwrites and positions. */
@NullMarked
package dev.tidewater.singlestore.internal.write;

import org.jspecify.annotations.NullMarked;
