/** The steps that {@link dev.tidewater.Flow} offers. */
@NullMarked
package dev.tidewater.internal.transform;

import org.jspecify.annotations.NullMarked;
