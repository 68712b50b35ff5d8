/** Sets bad records aside, and reads them again. */
@NullMarked
package dev.tidewater.internal.reject;

import org.jspecify.annotations.NullMarked;
