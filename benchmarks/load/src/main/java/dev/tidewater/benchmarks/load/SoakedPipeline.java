package dev.tidewater.benchmarks.load;

import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.text.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import javax.management.JMException;

/** The process that is soaked: one stream on its defaults, but for the commit interval and its history, which takes its own readings. */
public final class SoakedPipeline {
    static final String NAME = "soak";
    static final String READINGS = "readings.txt";

    /** A commit's cost rises with the history until that reaches its ceiling, which by default takes longer than a soak. */
    private static final String HISTORY_BYTES = "600000";

    private static final int SAMPLES_PER_PERIOD = 15;
    private static final int SAMPLES_PER_RECOVERY = 2;

    private SoakedPipeline() {}

    /** Takes a directory, the brokers, the seconds that the soak will last, the commit interval and the messages to expect. */
    public static void main(String[] arguments) throws IOException, JMException {
        Path directory = Path.of(arguments[0]);
        Duration betweenSamples =
                Duration.ofSeconds(Long.parseLong(arguments[2])).dividedBy(Trend.PERIODS * SAMPLES_PER_PERIOD);
        long messages = Long.parseLong(arguments[4]);
        Probe probe = new Probe(directory.resolve(READINGS));
        Pipeline pipeline = Pipeline.named(NAME)
                .read(Kafka.at(arguments[1]).topic(Clicks.TOPIC).format(Json.of(Clicks.COLUMNS)))
                .write(new WatchedSink(
                        lake(directory)
                                .table(Clicks.TABLE)
                                .property("tidewater.maintenance.max-history-bytes", HISTORY_BYTES),
                        probe))
                .commitEvery(Duration.ofMillis(Long.parseLong(arguments[3])));
        try (Job job = EmbeddedEngine.create().start(pipeline)) {
            for (int sample = 1; job.progress().rowsRead() < messages; sample++) {
                // This throws if the job has failed.
                job.await(betweenSamples);
                // As a monitor would, so that its connection and its samples are soaked too.
                job.status();
                probe.sample();
                if (sample % SAMPLES_PER_RECOVERY == 0) {
                    WatchedSink.failNextFlush();
                }
            }
            WatchedSink.heal();
        }
    }

    static IcebergCatalog lake(Path directory) {
        return IcebergCatalog.local(directory.resolve("warehouse"));
    }
}
