/** Avro's schemas as plans, and its binary encoding. Not API. */
@NullMarked
package dev.tidewater.avro.internal;

import org.jspecify.annotations.NullMarked;
