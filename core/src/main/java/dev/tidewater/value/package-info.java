/**
 * The one set of rules by which text becomes schemas, names and values.
 *
 * @serial exclude
 */
@NullMarked
package dev.tidewater.value;

import org.jspecify.annotations.NullMarked;
