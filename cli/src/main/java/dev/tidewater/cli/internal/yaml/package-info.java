/** From YAML to nodes that know their lines. Not API. */
@NullMarked
package dev.tidewater.cli.internal.yaml;

import org.jspecify.annotations.NullMarked;
