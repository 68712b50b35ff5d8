/**
 * Debezium change events to column batches.
 *
 * @serial exclude
 */
@NullMarked
package dev.tidewater.debezium;

import org.jspecify.annotations.NullMarked;
