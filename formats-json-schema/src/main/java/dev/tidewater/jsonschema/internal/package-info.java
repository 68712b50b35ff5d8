/** From a JSON Schema to columns, and back. None of this is API. */
@NullMarked
package dev.tidewater.jsonschema.internal;

import org.jspecify.annotations.NullMarked;
