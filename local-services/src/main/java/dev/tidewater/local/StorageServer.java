package dev.tidewater.local;

import dev.tidewater.local.internal.ServerAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The JVM of a REST catalog or of S3, with a temporary directory, which is its first argument. */
final class StorageServer implements AutoCloseable {
    private static final Duration START_TIMEOUT = Duration.ofMinutes(2);

    private final Path directory = Directories.temporary("storage");
    private final JavaProcess process;
    private final URI uri;

    /** Takes the main class by name, because this JVM lacks the classes that it refers to. */
    StorageServer(String mainClass, List<String> arguments) {
        process = JavaProcess.of("dev.tidewater.local.internal." + mainClass, ServerClassPath.of("storage"))
                .flags(JavaProcess.QUICK_START)
                .flags("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn", "-Djava.io.tmpdir=" + directory)
                .flags("-Daws.disableEc2Metadata=true")
                .arguments(directory.toString())
                .arguments(arguments)
                .start(directory.resolve("server.log"));
        try {
            process.awaitUntil(() -> ServerAddress.isPublished(directory), START_TIMEOUT);
            uri = ServerAddress.read(directory);
        } catch (RuntimeException e) {
            process.kill();
            throw e;
        }
    }

    URI uri() {
        return uri;
    }

    @Override
    public void close() {
        process.kill();
        Directories.delete(directory);
    }
}
