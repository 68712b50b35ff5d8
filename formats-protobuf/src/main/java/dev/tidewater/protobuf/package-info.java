/**
 * Protobuf messages to column batches and back.
 *
 * @serial exclude
 */
@NullMarked
package dev.tidewater.protobuf;

import org.jspecify.annotations.NullMarked;
