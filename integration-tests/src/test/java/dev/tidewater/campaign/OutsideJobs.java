package dev.tidewater.campaign;

import dev.tidewater.endtoend.OutsideMaintenance;
import dev.tidewater.iceberg.CatalogConnection;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Types;

/** What other people do to a pipeline's tables while it runs. */
record OutsideJobs(CampaignStream stream, Supervisor supervisor, Feed feed, Random random) {
    void compact() {
        onATable(OutsideMaintenance::compact);
    }

    void expire() {
        onATable(OutsideMaintenance::expire);
    }

    /** Adds a column, or changes the partitioning. */
    void alter() throws SQLException {
        String column = "outside_" + random.nextInt(Integer.MAX_VALUE);
        if (stream.target() == Target.SINGLESTORE) {
            try (Connection connection = DriverManager.getConnection(stream.location())) {
                String table = stream.name() + "." + CampaignStream.TABLE;
                connection.createStatement().execute("ALTER TABLE " + table + " ADD COLUMN " + column + " BIGINT");
            }
            return;
        }
        boolean repartitions = random.nextBoolean();
        onATable(table -> {
            if (!repartitions || table.schema().findField("paid") == null) {
                table.updateSchema().addColumn(column, Types.LongType.get()).commit();
            } else if (table.spec().isPartitioned()) {
                table.updateSpec().removeField("paid").commit();
            } else {
                table.updateSpec().addField("paid").commit();
            }
        });
    }

    private void onATable(Consumer<Table> job) {
        try (CatalogConnection connection = stream.lake().open()) {
            List<TableIdentifier> tables = connection.catalog().listTables(Namespace.of(stream.name()));
            double choice = random.nextDouble();
            String table = tables.get((int) (choice * tables.size())).toString();
            supervisor.await("let an outside job through", () -> {
                try {
                    job.accept(connection.table(table));
                    return true;
                } catch (CommitFailedException | ValidationException lostTheRace) {
                    // Iceberg's rewrite gives up on any new delete, so it never gets past a busy upsert.
                    feed.hold();
                    return false;
                }
            });
        } finally {
            feed.release();
        }
    }
}
