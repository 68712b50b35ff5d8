package dev.tidewater.iceberg.internal.catalog;

import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.catalog.Catalog;

/**
 * A share in a connection to a catalog. All that one thread opens with the same settings is one connection, so a task
 * with a thousand routes has one, and not a thousand.
 */
public final class SharedCatalog implements AutoCloseable {
    private static final Map<Key, Connection> OPEN = new HashMap<>();

    private final Key key;
    private final Connection connection;

    private record Key(CatalogSettings settings, Thread opener) {}

    private static final class Connection {
        final Catalog catalog;
        int shares;

        Connection(Catalog catalog) {
            this.catalog = catalog;
        }
    }

    private SharedCatalog(Key key, Connection connection) {
        this.key = key;
        this.connection = connection;
        connection.shares++;
    }

    public static SharedCatalog open(CatalogSettings settings) {
        Key key = new Key(settings, Thread.currentThread());
        synchronized (OPEN) {
            Connection open = OPEN.get(key);
            if (open != null) {
                return new SharedCatalog(key, open);
            }
        }
        // Outside the lock, since it may be slow. No other thread has this key.
        Connection fresh = new Connection(settings.connect());
        synchronized (OPEN) {
            OPEN.put(key, fresh);
            return new SharedCatalog(key, fresh);
        }
    }

    public Catalog catalog() {
        return connection.catalog;
    }

    /** Call it once, on any thread. The last share disconnects. */
    @Override
    public void close() {
        synchronized (OPEN) {
            if (--connection.shares > 0) {
                return;
            }
            OPEN.remove(key);
        }
        CatalogSettings.close(connection.catalog);
    }
}
