/**
 * JSON messages whose columns a JSON Schema gives, bare or through a registry.
 *
 * @serial exclude
 */
@NullMarked
package dev.tidewater.jsonschema;

import org.jspecify.annotations.NullMarked;
