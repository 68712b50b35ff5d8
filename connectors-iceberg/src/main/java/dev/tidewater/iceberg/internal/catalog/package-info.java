/** Connecting to catalogs, local files, and what their failures mean. Not API. */
@NullMarked
package dev.tidewater.iceberg.internal.catalog;

import org.jspecify.annotations.NullMarked;
