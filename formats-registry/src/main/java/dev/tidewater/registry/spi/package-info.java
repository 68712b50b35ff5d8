/**
 * What a schema language implements to be read and written through a registry.
 *
 * @serial exclude
 */
@NullMarked
package dev.tidewater.registry.spi;

import org.jspecify.annotations.NullMarked;
