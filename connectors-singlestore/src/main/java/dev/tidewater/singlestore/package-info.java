/**
 * SingleStore tables as sources and sinks.
 *
 * @serial exclude
 */
@NullMarked
package dev.tidewater.singlestore;

import org.jspecify.annotations.NullMarked;
