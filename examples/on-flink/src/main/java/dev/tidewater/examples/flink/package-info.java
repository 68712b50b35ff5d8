/** The part of the examples that needs Flink's own API. */
@NullMarked
package dev.tidewater.examples.flink;

import org.jspecify.annotations.NullMarked;
