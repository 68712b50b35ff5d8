/** Not API. */
@NullMarked
package dev.tidewater.embedded.internal;

import org.jspecify.annotations.NullMarked;
