/** From batches to data files. Not API. */
@NullMarked
package dev.tidewater.iceberg.internal.write;

import org.jspecify.annotations.NullMarked;
