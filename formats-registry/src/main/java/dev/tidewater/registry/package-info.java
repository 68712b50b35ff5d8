/**
 * Messages whose schemas are in a Confluent-compatible registry, and JSON Schema.
 *
 * @serial exclude
 */
@NullMarked
package dev.tidewater.registry;

import org.jspecify.annotations.NullMarked;
