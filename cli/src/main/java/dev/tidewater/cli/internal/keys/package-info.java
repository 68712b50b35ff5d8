/** The keys of all that is built in. Not API. */
@NullMarked
package dev.tidewater.cli.internal.keys;

import org.jspecify.annotations.NullMarked;
