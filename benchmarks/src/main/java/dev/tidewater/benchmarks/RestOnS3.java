package dev.tidewater.benchmarks;

import dev.tidewater.benchmarks.contender.Workload;
import dev.tidewater.local.LocalRestCatalog;
import dev.tidewater.local.LocalS3;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;

/** A REST catalog that vends keys to its warehouse on S3. Both servers are on loopback. */
record RestOnS3(LocalS3 s3, LocalRestCatalog catalog) implements AutoCloseable {
    /** Starts both, and makes this the catalog of a run's directory. */
    static RestOnS3 start(Path directory) throws IOException {
        LocalS3 s3 = LocalS3.start();
        RestOnS3 servers = new RestOnS3(s3, LocalRestCatalog.startLikePolaris(s3));
        Properties client = new Properties();
        client.putAll(servers.catalog.properties());
        client.put("io-impl", "org.apache.iceberg.aws.s3.S3FileIO");
        // The catalog names the server too. With this, no client can ever turn to the SDK's default.
        client.put("s3.endpoint", s3.endpoint());
        try (Writer file = Files.newBufferedWriter(directory.resolve(Workload.REST_CATALOG))) {
            client.store(file, null);
        }
        return servers;
    }

    @Override
    public void close() {
        catalog.close();
        s3.close();
    }
}
