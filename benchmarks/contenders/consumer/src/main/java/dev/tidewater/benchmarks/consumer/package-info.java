/** Programs on Kafka's plain consumer: a hand-written loop, and the floor. */
@NullMarked
package dev.tidewater.benchmarks.consumer;

import org.jspecify.annotations.NullMarked;
