/**
 * Iceberg catalogs, and their tables as sinks. Start at {@link dev.tidewater.iceberg.IcebergCatalog}.
 *
 * @serial exclude
 */
@NullMarked
package dev.tidewater.iceberg;

import org.jspecify.annotations.NullMarked;
