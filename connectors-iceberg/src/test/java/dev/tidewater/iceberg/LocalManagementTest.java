package dev.tidewater.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;

class LocalManagementTest extends ManagementContract {
    @Test
    void lookingCreatesNothing() {
        IcebergCatalog lake = catalog();

        assertThat(lake.namespaces()).isEmpty();
        assertThat(lake.hasNamespace("db") || lake.hasTable(name) || lake.dropNamespaceIfExists("db"))
                .isFalse();
        assertThatThrownBy(() -> lake.table(name).partitionedBy("day(id)").create("id long"))
                .hasMessageStartingWith("Cannot create table local." + name);
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void aDropKeepsTheFilesAndAPurgeDeletesThem() {
        long snapshot = start().commit(1);
        start(catalog().table("db.other"), "events", Run.IDS).commit(2);
        assertThat(catalog().describeTable(name).branches()).isEqualTo(Map.of("main", snapshot));

        catalog().dropTable(name);
        assertThat(Rows.filesUnder(directory, ".parquet")).hasSize(2);

        assertThat(catalog().purgeTableIfExists("db.other")).isTrue();
        assertThat(Rows.filesUnder(directory, ".parquet")).hasSize(1);
        assertThat(catalog().tables("db")).isEmpty();
    }

    @Test
    void theManualsExample() {
        IcebergCatalog lake = catalog();

        lake.createNamespace("sales.eu", Map.of("owner", "finance"));
        lake.table("sales.eu.orders").partitionedBy("day(ts)").create("id long not null, ts timestamptz");
        for (String table : lake.tables("sales.eu")) {
            System.out.println(lake.describeTable(table));
        }
        lake.dropTableIfExists("sales.eu.orders");

        assertThat(lake.describeNamespace("sales.eu").properties()).containsEntry("owner", "finance");
        assertThat(lake.describeNamespace("sales").properties()).doesNotContainKey("owner");
    }
}
