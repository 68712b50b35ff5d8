/** Reads anyone's Parquet files into columns, by name. parquet-java decodes the pages' values. Not API. */
@NullMarked
package dev.tidewater.parquet.internal.read;

import org.jspecify.annotations.NullMarked;
