/** Keeps one row for each key: tasks log their changes, and the committer turns them into position deletes. */
@NullMarked
package dev.tidewater.iceberg.internal.upsert;

import org.jspecify.annotations.NullMarked;
