/** Moves values between columns and the rows and records that users' functions see. */
@NullMarked
package dev.tidewater.internal.row;

import org.jspecify.annotations.NullMarked;
