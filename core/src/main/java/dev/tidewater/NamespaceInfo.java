package dev.tidewater;

import java.util.Map;

/** A namespace, as {@link Catalog#describeNamespace} found it. */
public record NamespaceInfo(String name, Map<String, String> properties) {
    /** Copies the properties. */
    public NamespaceInfo {
        properties = Map.copyOf(properties);
    }
}
