package dev.tidewater.iceberg.internal.catalog;

import java.io.Serializable;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.jspecify.annotations.Nullable;

/**
 * The files of a table on S3. It travels to tasks without the keys that the catalog vended, which may have lapsed by the
 * time that a task starts; each JVM fetches its own. All copies in a JVM share their S3 clients, since Spark makes a
 * copy for each task of each round.
 */
final class S3Files implements FileIO {
    private static final long serialVersionUID = 1L;

    private static final int MAX_SHARED = 100;
    // Least recently asked for first. Iceberg closes one that has dropped out once no copy holds it any more.
    private static final Map<Store, FileIO> SHARED = new LinkedHashMap<>();

    private final Map<String, Store> byPrefix = new HashMap<>();
    private transient @Nullable Map<String, FileIO> held;

    /** All that it takes to open one client. */
    private record Store(
            String implementation,
            Map<String, String> properties,
            @Nullable KeyVendor vendor) implements Serializable {
        @Override
        public String toString() {
            return implementation;
        }
    }

    S3Files(CatalogSettings catalog, List<String> name, Table table) {
        String implementation = table.io().getClass().getName();
        Grants.of(table.io()).forEach((prefix, granted) -> {
            if (KeyVendor.areVended(granted, catalog)) {
                Map<String, String> properties = KeyVendor.lasting(granted);
                String location = table.location().startsWith(prefix) ? table.location() + "/" : prefix;
                byPrefix.put(
                        prefix,
                        new Store(implementation, properties, new KeyVendor(catalog, name, location, properties)));
            } else {
                byPrefix.put(prefix, new Store(implementation, granted, null));
            }
        });
    }

    @Override
    public InputFile newInputFile(String location) {
        return io(location).newInputFile(location);
    }

    @Override
    public InputFile newInputFile(String location, long length) {
        return io(location).newInputFile(location, length);
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return io(location).newOutputFile(location);
    }

    @Override
    public void deleteFile(String location) {
        io(location).deleteFile(location);
    }

    @Override
    public Map<String, String> properties() {
        return Map.copyOf(store(Grants.ANYWHERE).properties);
    }

    private synchronized FileIO io(String location) {
        if (held == null) {
            held = new HashMap<>();
        }
        return held.computeIfAbsent(
                Grants.prefixOf(location, byPrefix.keySet()), prefix -> shared(store(prefix), location));
    }

    private Store store(String prefix) {
        return Objects.requireNonNull(byPrefix.get(prefix));
    }

    private static synchronized FileIO shared(Store store, String location) {
        FileIO known = SHARED.remove(store);
        FileIO io = known != null ? known : open(store, location);
        SHARED.put(store, io);
        if (SHARED.size() > MAX_SHARED) {
            SHARED.remove(SHARED.keySet().iterator().next());
        }
        return io;
    }

    private static FileIO open(Store store, String location) {
        AwsSdk.require("The file " + location);
        Map<String, String> properties = new HashMap<>(store.properties);
        if (store.vendor != null) {
            properties.putAll(VendedKeys.register(store.vendor));
        }
        Object hadoop = HadoopSettings.areGiven(properties) ? HadoopSettings.configuration(properties) : null;
        // Iceberg looks for VendedKeys through the thread's loader, when it makes the client for the first file.
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(store.vendor == null ? before : S3Files.class.getClassLoader());
        try {
            FileIO io = CatalogUtil.loadFileIO(store.implementation, properties, hadoop);
            io.newInputFile(location);
            return io;
        } finally {
            thread.setContextClassLoader(before);
        }
    }
}
