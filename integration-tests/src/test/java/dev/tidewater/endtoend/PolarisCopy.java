package dev.tidewater.endtoend;

import dev.tidewater.Catalog;
import dev.tidewater.Engine;
import dev.tidewater.Pipeline;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.local.PolarisRules;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** A program that overwrites one table on S3 with another. It uses no test library, so any engine's JVM can load it. */
final class PolarisCopy {
    static final String FROM = "db.words";
    static final String WAITING = "A task is waiting";

    private PolarisCopy() {}

    static Catalog lake(String uri) {
        return IcebergCatalog.polaris(uri, PolarisRules.WAREHOUSE, PolarisRules.CLIENT_ID, PolarisRules.CLIENT_SECRET);
    }

    /** Takes the engine, the catalog's URI, and a file for whose appearance a task waits between reading and writing. */
    public static void main(String[] args) {
        Catalog lake = lake(args[1]);
        String gate = args[2];
        Pipeline copy = Pipeline.named("copy")
                .read(lake.table(FROM))
                .mapText(word -> {
                    System.out.println(WAITING);
                    while (!Files.exists(Path.of(gate))) {
                        LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
                    }
                    return word;
                })
                .write(lake.table("db." + args[0]).overwrite());
        System.out.println(copy);
        System.out.println(Engine.named(args[0]).run(copy));
    }
}
