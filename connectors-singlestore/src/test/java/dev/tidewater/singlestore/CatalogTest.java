package dev.tidewater.singlestore;

import static dev.tidewater.singlestore.Database.NAME;
import static dev.tidewater.singlestore.Database.STORE;
import static dev.tidewater.singlestore.Database.URL;
import static dev.tidewater.singlestore.Database.copy;
import static dev.tidewater.singlestore.Database.passwords;
import static dev.tidewater.singlestore.Database.row;
import static dev.tidewater.singlestore.Database.rowsOf;
import static dev.tidewater.singlestore.Database.source;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Secret;
import dev.tidewater.TableRef;
import dev.tidewater.local.LocalSingleStore;
import dev.tidewater.spi.TransientException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CatalogTest {
    @Test
    void databasesAndTablesAreCreatedListedDescribedAndDropped() {
        String database = NAME + "_catalog";
        String table = database + ".orders";
        assertThat(STORE.createNamespaceIfMissing(database)).isTrue();
        STORE.table(table).primaryKey("id").create("id long, placed timestamptz");
        copy(source("id long", row(1L)), STORE.table(table));

        assertThat(STORE.namespaces()).contains(database);
        assertThat(STORE.tables(database)).containsExactly(table);
        assertThat(STORE.describeTable(table).toString()).contains("(id long not null, placed timestamptz)");
        assertThat(SingleStore.at(URL.replaceFirst("/\\w*\\?", "/" + database + "?"))
                        .hasTable("orders"))
                .isTrue();
        assertThatThrownBy(() -> STORE.createTable(table, "id long")).hasMessageContaining("exists already");
        assertThatThrownBy(() -> STORE.dropNamespace(database)).hasMessageContaining("still holds");

        STORE.dropTable(table);
        assertThat(rowsOf(database + "._tidewater_positions")).isEmpty();
        assertThat(STORE.dropTableIfExists(table)).isFalse();
        assertThat(STORE.dropNamespaceIfExists(database)).isTrue();
        assertThat(STORE.hasNamespace(database)).isFalse();
    }

    @Test
    void aPasswordIsLookedUpForEachConnectionAndNeverPrinted(@TempDir Path directory) throws IOException {
        String password = passwords().get(0);
        Path file = Files.writeString(directory.resolve("password"), "wrong-" + password);
        SingleStore store = SingleStore.at(URL.replace("password=" + password, "tcpKeepAlive=true"))
                .password(Secret.fromFile(file));

        assertThatThrownBy(store::namespaces)
                .isNotInstanceOf(TransientException.class)
                .hasMessageContaining("Access denied")
                .satisfies(error -> assertThat(Stream.iterate(error, Objects::nonNull, Throwable::getCause))
                        .noneMatch(cause -> cause.toString().contains(password)));
        Files.writeString(file, password + "\n");
        assertThat(store.namespaces()).contains(NAME);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:mysql://127.0.0.1/?password=hunter2",
                "jdbc:singlestore://me:hunter2@127.0.0.1/db",
                "jdbc:singlestore://me:hunter2?x@127.0.0.1/db",
                "jdbc:singlestore:replication://127.0.0.1/db?password=hunter2",
                "jdbc:singlestore://127.0.0.1/db?user=me;password=hunter2",
                "jdbc:singlestore://127.0.0.1/db;password=hunter2"
            })
    void aMalformedUrlIsRefusedWithoutBeingQuoted(String url) {
        assertThatThrownBy(() -> SingleStore.at(url))
                .hasMessageContaining("jdbc:singlestore://host")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void tlsOptionsReachTheDriver() {
        SingleStore secure = SingleStore.at(LocalSingleStore.shared().url()).property("sslMode", "verify-full");

        assertThatThrownBy(secure::namespaces).hasMessageContaining("ssl not enabled in the server");
    }

    @Test
    void whatOnlyIcebergHasIsRefusedByName() {
        TableRef table = STORE.table("db.t");

        assertThatThrownBy(() -> table.atSnapshot(1)).hasMessageStartingWith("atSnapshot(...) has no meaning for db.t");
        assertThatThrownBy(() -> table.partitionedBy("a")).hasMessageContaining("shardKey");
        assertThatThrownBy(table::stream).hasMessageContaining("incrementalBy");
    }
}
