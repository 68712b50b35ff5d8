package dev.tidewater.iceberg.internal.read;

import java.util.IdentityHashMap;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.DeleteLoader;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** A reader's connection to a table's files, which it keeps for as long as the way to them stays the same. */
final class Storage implements AutoCloseable {
    private final TableName name;
    private @Nullable Connection connection;

    private record Connection(
            FileAccess access, FileIO io, DeleteLoader deletes, Map<Schema, DataFileOpener> openers) {}

    Storage(TableName name) {
        this.name = name;
    }

    DataFileOpener opener(FileAccess access, Schema schema) {
        Connection open = connect(access);
        return open.openers().computeIfAbsent(schema, unused -> new DataFileOpener(name, schema, open.io()));
    }

    DeleteLoader deletes(FileAccess access) {
        return connect(access).deletes();
    }

    @Override
    public void close() {
        Connection open = connection;
        connection = null;
        if (open != null) {
            open.io().close();
        }
    }

    private Connection connect(FileAccess wanted) {
        if (connection == null || !connection.access().hasSameIo(wanted)) {
            close();
            FileIO io = wanted.openIo();
            connection = new Connection(wanted, io, new Deletes.CachingLoader(io), new IdentityHashMap<>());
        }
        return connection;
    }
}
