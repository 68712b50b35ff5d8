package dev.tidewater.endtoend;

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

    static StreamProcess start(EngineJvm engine, LocalKafka kafka, Orders orders, Path warehouse) {
        Path name = warehouse.resolve(UUID.randomUUID().toString());
        Path stopFile = Path.of(name + ".stop");
        JavaProcess process = engine.command(OrdersStream.class, warehouse)
                .arguments(engine.toString(), kafka.bootstrapServers(), orders.topic())
                .arguments(warehouse.toString(), stopFile.toString())
                .start(Path.of(name + ".log"));
        return new StreamProcess(process, stopFile);
    }

    void awaitCommit() {
        process.awaitUntil(() -> process.log().contains(OrdersStream.COMMITTED), DEADLINE);
    }

    void stopGracefully() throws IOException {
        Files.createFile(stopFile);
        process.awaitSuccess(DEADLINE);
    }

    @Override
    public void close() {
        process.kill();
    }
}
