/**
 * Formats for messages of text: {@link dev.tidewater.text.Json}, {@link dev.tidewater.text.Csv} and plain text.
 *
 * @serial exclude
 */
@NullMarked
package dev.tidewater.text;

import org.jspecify.annotations.NullMarked;
