/** The decoders behind the text formats. Nothing here is API. */
@NullMarked
package dev.tidewater.text.internal;

import org.jspecify.annotations.NullMarked;
