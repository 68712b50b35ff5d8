/**
 * Kafka topics as a source. Start at {@link dev.tidewater.kafka.Kafka}.
 *
 * @serial exclude
 */
@NullMarked
package dev.tidewater.kafka;

import org.jspecify.annotations.NullMarked;
