/**
 * Rows held column by column in primitive arrays, from the decoder to the file writer.
 *
 * @serial exclude
 */
@NullMarked
package dev.tidewater.column;

import org.jspecify.annotations.NullMarked;
