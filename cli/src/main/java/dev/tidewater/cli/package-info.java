/** The command line, and pipeline files. */
@NullMarked
package dev.tidewater.cli;

import org.jspecify.annotations.NullMarked;
