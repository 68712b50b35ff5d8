package dev.tidewater.iceberg.internal.catalog;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.StorageCredential;
import org.apache.iceberg.io.SupportsStorageCredentials;

/** The properties by which a table's files are reached, for each prefix of their locations. The empty one always is. */
final class Grants {
    static final String ANYWHERE = "";

    private Grants() {}

    static Map<String, Map<String, String>> of(FileIO io) {
        Map<String, Map<String, String>> byPrefix = new HashMap<>();
        byPrefix.put(ANYWHERE, new HashMap<>(io.properties()));
        if (io instanceof SupportsStorageCredentials vended) {
            for (StorageCredential credential : vended.credentials()) {
                Map<String, String> properties = new HashMap<>(io.properties());
                properties.putAll(credential.config());
                byPrefix.put(credential.prefix(), properties);
            }
        }
        return byPrefix;
    }

    /** The longest of the prefixes that the location has. */
    static String prefixOf(String location, Set<String> prefixes) {
        return prefixes.stream()
                .filter(location::startsWith)
                .max(Comparator.comparingInt(String::length))
                .orElse(ANYWHERE);
    }
}
