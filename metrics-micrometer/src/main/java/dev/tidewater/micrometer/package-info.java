/** A job's status as Micrometer meters. */
@NullMarked
package dev.tidewater.micrometer;

import org.jspecify.annotations.NullMarked;
