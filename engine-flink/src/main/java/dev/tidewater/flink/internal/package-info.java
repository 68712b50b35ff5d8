/** Not API. */
@NullMarked
package dev.tidewater.flink.internal;

import org.jspecify.annotations.NullMarked;
