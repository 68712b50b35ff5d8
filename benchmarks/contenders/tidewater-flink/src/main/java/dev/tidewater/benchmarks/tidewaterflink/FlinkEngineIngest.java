package dev.tidewater.benchmarks.tidewaterflink;

import dev.tidewater.Pipeline;
import dev.tidewater.benchmarks.contender.Workload;
import dev.tidewater.flink.FlinkEngine;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.text.Json;

/** Tidewater on Flink, on its defaults: a local cluster with a subtask for each core, as Flink SQL has. */
public final class FlinkEngineIngest {
    private FlinkEngineIngest() {}

    /** Takes a {@link Workload}. */
    public static void main(String[] args) {
        Workload workload = Workload.fromArguments(args);
        var table = IcebergCatalog.local(workload.directory()).table(Workload.TABLE);
        Pipeline pipeline = Pipeline.named("ingest")
                .read(Kafka.at(workload.servers()).topic(workload.topic()).format(Json.of(workload.columns())))
                .write(workload.partitioning().isEmpty() ? table : table.partitionedBy(workload.partitioning()));
        FlinkEngine.local().run(pipeline);
    }
}
