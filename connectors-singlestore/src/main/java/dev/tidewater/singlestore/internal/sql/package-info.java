/** Connections, names, types and conditions in SingleStore's SQL. */
@NullMarked
package dev.tidewater.singlestore.internal.sql;

import org.jspecify.annotations.NullMarked;
