package dev.tidewater.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Catalog;
import dev.tidewater.TableInfo;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What every kind of catalog answers alike. */
abstract class ManagementContract extends CatalogTest {
    private final String top = name.replace('.', '_');

    @Test
    void nestedNamespacesAreCreatedListedAndDropped() {
        Catalog lake = catalog();
        lake.createNamespace(top + ".eu.north");
        lake.createNamespace(top + "2.us");
        assertThat(lake.createNamespaceIfMissing(top + ".eu")).isFalse();
        assertThat(lake.createNamespaceIfMissing(top + ".`far east`")).isTrue();

        assertThat(lake.namespaces()).contains(top, top + "2").doesNotContain(top + ".eu");
        assertThat(lake.namespaces(top)).containsExactly(top + ".`far east`", top + ".eu");
        assertThat(lake.describeNamespace(top + ".eu").name()).isEqualTo(top + ".eu");
        assertThatThrownBy(() -> lake.createNamespace(top)).hasMessageEndingWith(top + " already exists");
        assertThatThrownBy(() -> lake.dropNamespace(top + ".eu"))
                .hasMessageEndingWith("it is not empty, for it holds " + top + ".eu.north");

        lake.dropNamespace(top + ".eu.north");
        assertThat(lake.hasNamespace(top + ".eu.north")).isFalse();
        assertThat(lake.dropNamespaceIfExists(top + ".eu")).isTrue();
        assertThat(lake.dropNamespaceIfExists(top + ".eu")).isFalse();
        assertThat(lake.hasNamespace(top)).isTrue();
    }

    @Test
    void tablesAreCreatedListedAndDescribed() {
        Catalog lake = catalog();
        String orders = top + ".eu.orders";
        lake.table(orders)
                .partitionedBy("day(ts)", "bucket(4, id)")
                .property("owner.team", "sales")
                .create("id long not null, ts timestamptz");
        lake.createTable(top + ".eu.`a b`", "id int");

        TableInfo info = lake.describeTable(orders);
        assertThat(info.toString()).startsWith(orders + " (id long not null, ts timestamptz) partitioned by day(ts), ");
        assertThat(info.partitioning()).containsExactly("day(ts)", "bucket(4, id)");
        assertThat(info.properties()).containsEntry("owner.team", "sales");
        assertThat(info.formatVersion()).isEqualTo(2);
        assertThat(info.branches()).isEqualTo(Map.of());
        assertThat(lake.tables(top + ".eu")).containsExactly(top + ".eu.`a b`", orders);
        assertThat(lake.tables(top)).isEmpty();
        assertThat(lake.hasTable(orders + ".files")).isFalse();
        assertThat(lake.table(orders).createIfMissing("other string")).isFalse();
        assertThatThrownBy(() -> lake.createTable(orders, "id long")).hasMessageEndingWith("orders already exists");
        assertThatThrownBy(() -> lake.dropNamespace(top + ".eu")).hasMessageContaining(orders);
    }

    @Test
    void whatIsMissingIsNamed() {
        Catalog lake = catalog();
        lake.createNamespaceIfMissing("db");
        List<Runnable> calls = List.of(
                () -> lake.namespaces(top),
                () -> lake.tables(top),
                () -> lake.describeNamespace(top),
                () -> lake.dropNamespace(top),
                () -> lake.describeTable("db." + top),
                () -> lake.dropTable("db." + top),
                () -> lake.dropTable("nowhere." + top));

        assertThat(calls)
                .allSatisfy(call -> assertThatThrownBy(call::run).hasMessageEndingWith(top + " does not exist"));
        assertThat(lake.dropTableIfExists(name)).isFalse();
        assertThat(lake.hasTable(name)).isFalse();
    }
}
