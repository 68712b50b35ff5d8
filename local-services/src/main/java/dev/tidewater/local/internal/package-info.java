/** Entry points that run in the child processes. Not API. */
@NullMarked
package dev.tidewater.local.internal;

import org.jspecify.annotations.NullMarked;
