package dev.tidewater.iceberg.internal.maintenance;

import dev.tidewater.iceberg.internal.catalog.LocalPaths;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotFoundException;

/** The directories inside a table's location that other tables use: those of its catalog, and any that a listing shows. */
final class Neighbours {
    private final OpenTable table;
    private final String root;
    private final Map<String, String> owners = new HashMap<>();
    private final Map<String, String> canonical = new HashMap<>();

    Neighbours(OpenTable table) {
        this.table = table;
        this.root = canonical(table.metadata().location());
        if (table.catalog() instanceof SupportsNamespaces namespaces) {
            namespaces.listNamespaces().forEach(namespace -> search(namespaces, namespace));
        }
    }

    /** A table keeps its files beside the directory of its metadata, or in it. */
    void noteMetadataFile(String location) {
        String directory = Listing.parent(location);
        String path = canonical(directory);
        if (path.equals(canonical(Listing.metadataDirectory(table))) && Listing.isOwn(table, location)) {
            return;
        }
        String home = path.endsWith("/metadata/") ? Listing.parent(path.substring(0, path.length() - 1)) : path;
        owners.putIfAbsent(home, "the table whose metadata is " + location);
    }

    Optional<String> ownerOf(String file) {
        String directory = canonical(Listing.parent(file));
        return owners.entrySet().stream()
                .filter(owner -> directory.startsWith(owner.getKey()))
                .map(Map.Entry::getValue)
                .findAny();
    }

    private void search(SupportsNamespaces namespaces, Namespace namespace) {
        try {
            table.catalog().listTables(namespace).forEach(this::noteTable);
            for (Namespace inner : namespaces.listNamespaces(namespace)) {
                if (inner.length() > namespace.length()) {
                    search(namespaces, inner);
                }
            }
        } catch (NoSuchNamespaceException | ForbiddenException hidden) {
            // Its tables are still found by their metadata files.
        }
    }

    private void noteTable(TableIdentifier identifier) {
        Table other;
        try {
            other = table.catalog().loadTable(identifier);
        } catch (NoSuchTableException | ForbiddenException | NotFoundException hidden) {
            return;
        }
        if (other.name().equalsIgnoreCase(table.loaded().name())
                && other.uuid().equals(table.loaded().uuid())) {
            return;
        }
        Stream.of(
                        other.location(),
                        other.properties().get(TableProperties.WRITE_DATA_LOCATION),
                        other.properties().get(TableProperties.WRITE_METADATA_LOCATION))
                .filter(Objects::nonNull)
                .map(this::canonical)
                .filter(directory -> directory.startsWith(root))
                .forEach(directory -> owners.put(directory, "table " + identifier));
    }

    /** Without scheme and host, with local links followed, and with a slash at the end. */
    private String canonical(String directory) {
        return canonical.computeIfAbsent(directory, unused -> {
            String path = LocalPaths.of(table.settings().catalog(), directory)
                    .map(Neighbours::real)
                    .orElseGet(() -> directory.replaceFirst("^[^/]*//[^/]*", ""));
            return (path + "/").replaceAll("/+", "/");
        });
    }

    private static String real(Path path) {
        try {
            return path.toFile().getCanonicalPath().replace(File.separatorChar, '/');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
