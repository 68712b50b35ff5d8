/** Not API: what runs and bridges share. */
@NullMarked
package dev.tidewater.spark.internal;

import org.jspecify.annotations.NullMarked;
