/** SingleStore tables as sources and sinks. */
@NullMarked
package dev.tidewater.singlestore;

import org.jspecify.annotations.NullMarked;
