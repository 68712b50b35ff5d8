/** Kafka Connect as a peer. */
@NullMarked
package dev.tidewater.benchmarks.connect;

import org.jspecify.annotations.NullMarked;
