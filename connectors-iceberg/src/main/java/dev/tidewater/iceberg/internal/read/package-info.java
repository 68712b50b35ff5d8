/** Reads tables: finds what a pipeline has yet to read, and turns data files into columns. */
@NullMarked
package dev.tidewater.iceberg.internal.read;

import org.jspecify.annotations.NullMarked;
