/** One class for each command. Not API. */
@NullMarked
package dev.tidewater.cli.internal.commands;

import org.jspecify.annotations.NullMarked;
