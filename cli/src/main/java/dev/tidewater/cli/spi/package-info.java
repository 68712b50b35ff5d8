/** How a connector, a format or a transform gets its keys in a pipeline file. */
@NullMarked
package dev.tidewater.cli.spi;

import org.jspecify.annotations.NullMarked;
