package dev.tidewater.iceberg.internal.catalog;

import java.nio.file.Path;
import java.util.Optional;

/** Tells which of a catalog's locations are on this machine. */
public final class LocalPaths {
    private LocalPaths() {}

    public static Optional<Path> of(CatalogSettings catalog, String location) {
        return new DurableFileIO(catalog.properties(), null).isLocal(location)
                ? Optional.of(LocalFile.pathOf(location))
                : Optional.empty();
    }
}
