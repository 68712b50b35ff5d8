/** The parts of the coordinator and the task loop. Not API. */
@NullMarked
package dev.tidewater.internal.engine;

import org.jspecify.annotations.NullMarked;
