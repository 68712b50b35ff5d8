package dev.tidewater.benchmarks.tidewater;

import dev.tidewater.Pipeline;
import dev.tidewater.benchmarks.contender.Workload;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.text.Json;

/** Tidewater's embedded engine, on its defaults. */
public final class EmbeddedIngest {
    private EmbeddedIngest() {}

    /** Takes a {@link Workload}. */
    public static void main(String[] args) {
        EmbeddedEngine.create().run(pipeline(args));
    }

    /** The pipeline that every engine runs, for a {@link Workload}. */
    public static Pipeline pipeline(String[] args) {
        Workload workload = Workload.fromArguments(args);
        var table = IcebergCatalog.local(workload.directory()).table(Workload.TABLE);
        return Pipeline.named("ingest")
                .read(Kafka.at(workload.servers()).topic(workload.topic()).format(Json.of(workload.columns())))
                .write(workload.partitioning().isEmpty() ? table : table.partitionedBy(workload.partitioning()));
    }
}
