/**
 * Avro messages to column batches and back.
 *
 * @serial exclude
 */
@NullMarked
package dev.tidewater.avro;

import org.jspecify.annotations.NullMarked;
