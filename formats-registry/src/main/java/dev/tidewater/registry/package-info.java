/** Messages whose schemas are in a Confluent-compatible registry, and JSON Schema. */
@NullMarked
package dev.tidewater.registry;

import org.jspecify.annotations.NullMarked;
