/** Runs Kafka to Iceberg on a real cluster, kills a worker and checks the table. */
@NullMarked
package dev.tidewater.clusters;

import org.jspecify.annotations.NullMarked;
