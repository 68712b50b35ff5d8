package dev.tidewater.endtoend;

import dev.tidewater.Job;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.local.JavaProcess;
import dev.tidewater.local.LocalKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;

/** The orders stream in a JVM of its own, to be killed, frozen or asked to stop. */
record StreamProcess(JavaProcess process, Path stopFile) implements AutoCloseable {
    static final Duration DEADLINE = Duration.ofMinutes(3);
    private static final String COMMITTED = "The stream has committed";

    static StreamProcess start(LocalKafka kafka, Orders orders, Path warehouse) {
        Path name = warehouse.resolve(UUID.randomUUID().toString());
        Path stopFile = Path.of(name + ".stop");
        JavaProcess process = JavaProcess.of(StreamProcess.class)
                .flags(JavaProcess.QUICK_START)
                .flags("-Djava.io.tmpdir=" + warehouse)
                .arguments(kafka.bootstrapServers(), orders.topic(), warehouse.toString(), stopFile.toString())
                .start(Path.of(name + ".log"));
        return new StreamProcess(process, stopFile);
    }

    void awaitCommit() {
        process.awaitUntil(() -> process.log().contains(COMMITTED), DEADLINE);
    }

    void stopGracefully() throws IOException {
        Files.createFile(stopFile);
        process.awaitSuccess(DEADLINE);
    }

    @Override
    public void close() {
        process.kill();
    }

    public static void main(String[] args) {
        IcebergCatalog lake = IcebergCatalog.local(Path.of(args[2]));
        try (Job job = EmbeddedEngine.create()
                .start(Orders.pipeline(Orders.source(args[0], args[1]), lake.table(Orders.TABLE)))) {
            boolean told = false;
            while (!Files.exists(Path.of(args[3]))
                    && job.await(Duration.ofMillis(20)).isEmpty()) {
                if (!told && job.progress().commits() > 0) {
                    System.out.println(COMMITTED);
                    told = true;
                }
            }
        }
    }
}
