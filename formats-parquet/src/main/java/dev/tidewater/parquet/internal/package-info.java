/** The page encoders and the file layout. Not an API. */
@NullMarked
package dev.tidewater.parquet.internal;

import org.jspecify.annotations.NullMarked;
