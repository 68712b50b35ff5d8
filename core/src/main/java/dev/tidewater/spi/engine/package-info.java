/**
 * The task loop and the coordinator, which every engine hosts.
 *
 * @serial exclude
 */
@NullMarked
package dev.tidewater.spi.engine;

import org.jspecify.annotations.NullMarked;
