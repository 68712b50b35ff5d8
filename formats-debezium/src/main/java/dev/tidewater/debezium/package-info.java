/** Debezium change events to column batches. */
@NullMarked
package dev.tidewater.debezium;

import org.jspecify.annotations.NullMarked;
