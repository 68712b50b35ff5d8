/** Not API. */
@NullMarked
package dev.tidewater.testkit.internal;

import org.jspecify.annotations.NullMarked;
