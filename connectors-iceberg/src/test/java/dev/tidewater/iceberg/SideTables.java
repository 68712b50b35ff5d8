package dev.tidewater.iceberg;

import dev.tidewater.Pipeline;
import dev.tidewater.Routes;
import dev.tidewater.RunResult;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.spi.engine.Claim;
import dev.tidewater.spi.engine.Task;
import dev.tidewater.spi.engine.TaskResult;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;

/** Runs pipelines with routes or dead letters step by step, and reads their tables with Iceberg's own reader. */
record SideTables(IcebergCatalog lake) {
    private static final AtomicReference<Runnable> MEANWHILE = new AtomicReference<>();

    /** The same routes, which heed {@link #beforeNextRoute}. */
    static Routes interruptible(Routes routes) {
        return routes.eachTable(table -> {
            Optional.ofNullable(MEANWHILE.getAndSet(null)).ifPresent(Runnable::run);
            return table;
        });
    }

    /** In a commit, that is after the anchor has noted it and before any route is committed. */
    static void beforeNextRoute(Runnable action) {
        MEANWHILE.set(action);
    }

    static RunResult run(Pipeline pipeline) {
        return EmbeddedEngine.create().run(pipeline);
    }

    static TaskResult readAll(Claim claim) {
        try (Task task = new Task(claim.tasks())) {
            task.assign(claim.work());
            while (!task.isDone()) {
                task.poll(Duration.ZERO);
            }
            return task.flush();
        }
    }

    List<Record> rows(String table) {
        List<Record> rows = new ArrayList<>();
        try (CatalogConnection connection = lake.open();
                CloseableIterable<Record> all =
                        IcebergGenerics.read(connection.table(table)).build()) {
            all.forEach(rows::add);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return rows;
    }

    List<Object> column(String table, String name) {
        return rows(table).stream().map(row -> row.getField(name)).toList();
    }

    long snapshot(String table) {
        try (CatalogConnection connection = lake.open()) {
            return connection.table(table).currentSnapshot().snapshotId();
        }
    }

    /** Undoes the last commit, which leaves what a crash just before it would have. */
    void undoLastCommit(String name) {
        try (CatalogConnection connection = lake.open()) {
            Table table = connection.table(name);
            table.manageSnapshots()
                    .rollbackTo(table.currentSnapshot().parentId())
                    .commit();
        }
    }
}
