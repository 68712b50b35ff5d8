/** How change events become rows. Not API. */
@NullMarked
package dev.tidewater.debezium.internal;

import org.jspecify.annotations.NullMarked;
