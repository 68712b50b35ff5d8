package dev.tidewater.campaign;

import dev.tidewater.local.LocalKafka;
import dev.tidewater.local.LocalRestCatalog;
import dev.tidewater.local.LocalS3;
import java.util.function.Supplier;

/** The servers that all pipelines share. Storage is started when it is first needed. */
final class Services implements AutoCloseable {
    private final LocalKafka kafka = LocalKafka.start();
    private final Object outage = new Object();
    private LocalS3 s3;
    private LocalRestCatalog catalog;

    LocalKafka kafka() {
        return kafka;
    }

    void restartBroker() {
        synchronized (outage) {
            kafka.restart();
        }
    }

    /** Does something while no restart of the broker is under way. */
    <T> T withBroker(Supplier<T> action) {
        synchronized (outage) {
            return action.get();
        }
    }

    synchronized LocalS3 s3() {
        if (s3 == null) {
            s3 = LocalS3.start();
        }
        return s3;
    }

    synchronized LocalRestCatalog catalog() {
        if (catalog == null) {
            catalog = LocalRestCatalog.startLikePolaris(s3());
        }
        return catalog;
    }

    @Override
    public synchronized void close() {
        try (kafka;
                LocalS3 storage = s3;
                LocalRestCatalog rest = catalog) {
            s3 = null;
            catalog = null;
        }
    }
}
