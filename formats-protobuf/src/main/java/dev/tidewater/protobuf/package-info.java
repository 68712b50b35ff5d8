/** Protobuf messages to column batches and back. */
@NullMarked
package dev.tidewater.protobuf;

import org.jspecify.annotations.NullMarked;
