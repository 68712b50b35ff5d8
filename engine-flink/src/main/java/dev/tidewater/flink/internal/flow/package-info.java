/** A flow as a Flink source of rows. Not API. */
@NullMarked
package dev.tidewater.flink.internal.flow;

import org.jspecify.annotations.NullMarked;
