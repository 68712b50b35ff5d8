package dev.tidewater.clusters;

import dev.tidewater.Engine;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.kafka.Metadata;
import dev.tidewater.text.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * The job that a cluster runs: Kafka's JSON into an Iceberg table, with each row's partition and offset.
 *
 * @param directory shared by all processes; it holds the warehouse, and the file that tells the job to stop
 */
public record MainJob(String servers, Path directory) {
    static final String TOPIC = "clicks";
    /** The table that the job writes. */
    public static final String TABLE = "db.clicks";

    /** The body of a job's {@code main}: streams until it is told to stop, and prints what it committed. */
    public static void run(Engine engine, String[] args) {
        MainJob main = new MainJob(args[0], Path.of(args[1]));
        try (Job job = engine.start(main.pipeline())) {
            while (Files.notExists(main.stopFile())
                    && job.await(Duration.ofSeconds(1)).isEmpty()) {
                System.out.println("So far: " + job.progress());
            }
            job.close();
            System.out.println(summary(job.progress().rowsWritten()));
        }
    }

    static String summary(long rows) {
        return "The job wrote " + rows + " rows.";
    }

    List<String> arguments() {
        return List.of(servers, directory.toString());
    }

    /** The catalog that holds the table. */
    public IcebergCatalog lake() {
        return IcebergCatalog.local(directory.resolve("warehouse"));
    }

    Path stopFile() {
        return directory.resolve("stop");
    }

    private Pipeline pipeline() {
        return Pipeline.named("clicks")
                .read(Kafka.at(servers)
                        .topic(TOPIC)
                        .format(Json.of("n long, url string"))
                        .withMetadata(Metadata.PARTITION, "kafka_partition")
                        .withMetadata(Metadata.OFFSET, "kafka_offset"))
                .write(lake().table(TABLE))
                .commitEvery(Duration.ofSeconds(2));
    }
}
