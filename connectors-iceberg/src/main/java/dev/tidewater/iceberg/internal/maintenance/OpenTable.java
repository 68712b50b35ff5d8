package dev.tidewater.iceberg.internal.maintenance;

import dev.tidewater.PipelineException;
import dev.tidewater.iceberg.internal.catalog.IcebergVersion;
import dev.tidewater.iceberg.internal.catalog.Identifiers;
import dev.tidewater.iceberg.internal.commit.PositionAnchors;
import dev.tidewater.iceberg.internal.commit.SameThreadExecutor;
import dev.tidewater.iceberg.internal.commit.TableSettings;
import dev.tidewater.iceberg.internal.write.StagedFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/** A table while it is maintained, on a connection of its own. One thread uses it. */
public final class OpenTable {
    static final ExecutorService THIS_THREAD = new SameThreadExecutor();
    static final String GC_IS_OFF = "No file was deleted, because " + TableProperties.GC_ENABLED + " is false";

    private static final String COMMIT_ID = "tidewater.maintenance.commit-id";

    private final TableSettings settings;
    private final Catalog catalog;
    private final BaseTable loaded;
    private final FileIO io;

    private OpenTable(TableSettings settings, Catalog catalog, BaseTable loaded) {
        this.settings = settings;
        this.catalog = catalog;
        this.loaded = loaded;
        this.io = settings.catalog().filesOf(loaded, settings.name());
    }

    /** Connects for one step, and translates its failures. */
    public static <T> T with(TableSettings settings, String action, Function<OpenTable, T> step) {
        IcebergVersion.check();
        if (settings.catalog().isYetToBeCreated()) {
            throw missing(settings);
        }
        return settings.catalog().call("Cannot " + action + " table " + settings, catalog -> {
            Table table;
            try {
                table = catalog.loadTable(Identifiers.tableIdentifier(settings.name()));
            } catch (NoSuchTableException | NoSuchNamespaceException e) {
                throw missing(settings);
            }
            if (!(table instanceof BaseTable base)) {
                throw new PipelineException(settings + " is not a table that can be maintained");
            }
            return step.apply(new OpenTable(settings, catalog, base));
        });
    }

    TableSettings settings() {
        return settings;
    }

    Catalog catalog() {
        return catalog;
    }

    /** The table as the catalog gave it, with its own FileIO. */
    BaseTable loaded() {
        return loaded;
    }

    FileIO io() {
        return io;
    }

    TableMetadata metadata() {
        return loaded.operations().current();
    }

    TableMetadata refresh() {
        return loaded.operations().refresh();
    }

    boolean mayDeleteFiles() {
        return metadata().propertyAsBoolean(TableProperties.GC_ENABLED, TableProperties.GC_ENABLED_DEFAULT);
    }

    /** The latest snapshot of the branch that is being maintained. */
    @Nullable
    Snapshot head(TableMetadata metadata) {
        String branch = settings.mode().branch();
        SnapshotRef ref = metadata.ref(branch);
        if (ref == null ? !settings.mode().isMain() : ref.isTag()) {
            throw new PipelineException("Table " + settings + " has no branch '" + branch + "'");
        }
        return ref == null ? null : metadata.snapshot(ref.snapshotId());
    }

    /** Waits for a turn, and gives the step a table to commit to. The turn ends with the commit, before any clean-up. */
    <T> T inTurn(Function<Table, T> step) {
        try (Turn turn = Turn.ofMaintenance(metadata().uuid())) {
            refresh();
            return step.apply(new BaseTable(new Operations(turn), loaded.name(), loaded.reporter()));
        }
    }

    /**
     * Commits an update that was planned at a snapshot. An exception means that the table may name the update's files,
     * so that they must stay.
     *
     * @return empty if it conflicts with another change, and is certainly not in the table
     */
    Optional<Map<String, String>> commit(SnapshotUpdate<?> update, Snapshot plannedAt) {
        String id = UUID.randomUUID().toString();
        Snapshot before = Objects.requireNonNullElse(head(metadata()), plannedAt);
        update.set(COMMIT_ID, id);
        update.validateWith(ancestors -> leadsTo(ancestors, plannedAt));
        update.scanManifestsWith(THIS_THREAD);
        // A request that was sent twice conflicts with its own first copy, which names what Iceberg would delete.
        List<String> unused = new ArrayList<>();
        update.deleteWith(unused::add);
        try {
            update.commit();
            StagedFiles.deleteQuietly(io, unused);
            return Optional.of(summaryOf(id, metadata()).orElse(Map.of()));
        } catch (ValidationException | CommitFailedException conflict) {
            TableMetadata now = refresh();
            Optional<Map<String, String>> landed = summaryOf(id, now);
            if (landed.isEmpty()) {
                if (now.snapshot(before.snapshotId()) == null) {
                    throw conflict;
                }
                StagedFiles.deleteQuietly(io, unused);
            }
            return landed;
        }
    }

    /** Whether an ancestry passes through a snapshot. After a rollback, rows that were deleted there may be alive. */
    static boolean leadsTo(Iterable<Snapshot> ancestors, Snapshot earlier) {
        for (Snapshot snapshot : ancestors) {
            if (snapshot.snapshotId() == earlier.snapshotId()
                    || Objects.equals(snapshot.parentId(), earlier.snapshotId())) {
                return true;
            }
        }
        return false;
    }

    /** Visits the location of each live file in a manifest of either kind. */
    void forEachLocation(ManifestFile manifest, Consumer<String> action) {
        Map<Integer, PartitionSpec> specs = metadata().specsById();
        ManifestReader<? extends ContentFile<?>> files = manifest.content() == ManifestContent.DATA
                ? ManifestFiles.read(manifest, io, specs)
                : ManifestFiles.readDeleteManifest(manifest, io, specs);
        forEach(files.select(List.of(DataFile.FILE_PATH.name())), file -> action.accept(file.location()));
    }

    /** Reads what a scan or a manifest holds. */
    static <T> void forEach(CloseableIterable<T> items, Consumer<T> action) {
        try (items) {
            items.forEach(action);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Optional<Map<String, String>> summaryOf(String id, TableMetadata metadata) {
        return metadata.snapshots().stream()
                .map(Snapshot::summary)
                .filter(summary -> summary != null && id.equals(summary.get(COMMIT_ID)))
                .findAny();
    }

    private static PipelineException missing(TableSettings settings) {
        return new PipelineException("Table " + settings + " does not exist");
    }

    /** Writes through our own FileIO, and keeps the positions that a change would cut off. */
    private final class Operations implements TableOperations {
        private final Turn turn;

        Operations(Turn turn) {
            this.turn = turn;
        }

        @Override
        public TableMetadata current() {
            return metadata();
        }

        @Override
        public TableMetadata refresh() {
            return OpenTable.this.refresh();
        }

        @Override
        public void commit(TableMetadata base, TableMetadata next) {
            boolean expires = next.snapshots().size() < base.snapshots().size();
            loaded.operations().commit(base, expires ? PositionAnchors.keep(settings, base, next, io) : next);
            turn.close();
        }

        @Override
        public FileIO io() {
            return io;
        }

        @Override
        public LocationProvider locationProvider() {
            return loaded.locationProvider();
        }

        @Override
        public String metadataFileLocation(String fileName) {
            return loaded.operations().metadataFileLocation(fileName);
        }
    }
}
