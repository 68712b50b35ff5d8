/** Avro messages to column batches and back. */
@NullMarked
package dev.tidewater.avro;

import org.jspecify.annotations.NullMarked;
