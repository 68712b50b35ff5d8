/** Protobuf's schemas, and its wire format to columns and back. None of this is API. */
@NullMarked
package dev.tidewater.protobuf.internal;

import org.jspecify.annotations.NullMarked;
