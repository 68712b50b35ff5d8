/** Tables and queries as sources. */
@NullMarked
package dev.tidewater.singlestore.internal.read;

import org.jspecify.annotations.NullMarked;
