package dev.tidewater.iceberg.internal.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.apache.iceberg.catalog.Catalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharedCatalogTest {
    @Test
    void aThreadHasOneConnectionUntilItsLastShareIsClosed(@TempDir Path warehouse) {
        Catalog first;
        try (SharedCatalog kept = SharedCatalog.open(CatalogSettings.local(warehouse))) {
            first = kept.catalog();
            SharedCatalog.open(CatalogSettings.local(warehouse)).close();
            try (SharedCatalog another = SharedCatalog.open(CatalogSettings.local(warehouse))) {
                assertThat(another.catalog()).isSameAs(first);
            }
        }
        try (SharedCatalog later = SharedCatalog.open(CatalogSettings.local(warehouse))) {
            assertThat(later.catalog()).isNotSameAs(first);
        }
    }
}
