/** Creating tables, and committing files together with a position. Not API. */
@NullMarked
package dev.tidewater.iceberg.internal.commit;

import org.jspecify.annotations.NullMarked;
