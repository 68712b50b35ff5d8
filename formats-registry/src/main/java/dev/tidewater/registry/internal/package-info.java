/** The registry's client, the wire format, and the merging of schema versions. Not API. */
@NullMarked
package dev.tidewater.registry.internal;

import org.jspecify.annotations.NullMarked;
