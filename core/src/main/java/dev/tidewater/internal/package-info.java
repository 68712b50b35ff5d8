/** Not API. */
@NullMarked
package dev.tidewater.internal;

import org.jspecify.annotations.NullMarked;
