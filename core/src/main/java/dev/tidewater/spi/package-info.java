/**
 * What the author of a source, format, transform or sink implements.
 *
 * @serial exclude
 */
@NullMarked
package dev.tidewater.spi;

import org.jspecify.annotations.NullMarked;
