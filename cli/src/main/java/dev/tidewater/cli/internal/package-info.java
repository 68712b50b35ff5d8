/** What the commands and the pipeline file share. Not API. */
@NullMarked
package dev.tidewater.cli.internal;

import org.jspecify.annotations.NullMarked;
