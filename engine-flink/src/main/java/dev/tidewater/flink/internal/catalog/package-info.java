/** A catalog in Flink's SQL. Not API. */
@NullMarked
package dev.tidewater.flink.internal.catalog;

import org.jspecify.annotations.NullMarked;
