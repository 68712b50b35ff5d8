/** The Kafka connector's workings. Not API. */
@NullMarked
package dev.tidewater.kafka.internal;

import org.jspecify.annotations.NullMarked;
