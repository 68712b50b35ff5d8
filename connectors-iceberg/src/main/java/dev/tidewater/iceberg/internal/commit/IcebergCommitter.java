package dev.tidewater.iceberg.internal.commit;

import dev.tidewater.PipelineException;
import dev.tidewater.iceberg.internal.catalog.Faults;
import dev.tidewater.iceberg.internal.upsert.IndexMemory;
import dev.tidewater.iceberg.internal.upsert.StagedChanges;
import dev.tidewater.iceberg.internal.upsert.UpsertColumns;
import dev.tidewater.iceberg.internal.upsert.UpsertProperties;
import dev.tidewater.iceberg.internal.upsert.UpsertWriters;
import dev.tidewater.iceberg.internal.upsert.Upserter;
import dev.tidewater.iceberg.internal.write.Destination;
import dev.tidewater.iceberg.internal.write.StagedFiles;
import dev.tidewater.iceberg.internal.write.WritePlan;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.Staged;
import dev.tidewater.spi.Upsert;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.jspecify.annotations.Nullable;

/** One pipeline's connection to one table. */
public final class IcebergCommitter implements SinkCommitter {
    private static final int QUICK_ATTEMPTS = 5;

    private final TableSettings settings;
    // For an upsert, the columns that it stores.
    private final Schema input;
    private final @Nullable UpsertColumns upsert;
    private final String pipeline;
    private final PinnedTable table;
    private final PositionStore positions;
    private final Faults faults;
    private @Nullable Upserter upserter;
    private @Nullable Schema planned;
    private int plannedSpecId;
    private Set<String> routedSplits = Set.of();

    private IcebergCommitter(TableSettings settings, String pipeline, @Nullable Schema rows) {
        this.settings = settings;
        this.pipeline = pipeline;
        this.table = new PinnedTable(settings);
        this.upsert = rows == null ? null : upsertColumns(rows);
        this.input = upsert == null ? Objects.requireNonNullElseGet(rows, Schema::new) : upsert.stored();
        this.positions = new PositionStore(settings, pipeline, settings.mode().branch());
        this.faults = settings.catalog().faults();
    }

    /** Checks the input against the table, or against the one that would be created. */
    public static IcebergCommitter open(TableSettings settings, String pipeline, Schema input) {
        IcebergCommitter committer = new IcebergCommitter(settings, pipeline, input);
        try {
            committer.checkInput();
            return committer;
        } catch (RuntimeException e) {
            committer.close();
            throw committer.failure("load", e);
        }
    }

    /** For reading and storing positions alone. */
    public static SinkCommitter openPositions(TableSettings settings, String pipeline) {
        return new IcebergCommitter(settings, pipeline, null);
    }

    private @Nullable UpsertColumns upsertColumns(Schema rows) {
        Upsert how = settings.mode().upsert();
        try {
            if (how != null && settings.mode().isOverwrite()) {
                throw new PipelineException("an upsert changes the rows of its keys, and an overwrite replaces rows"
                        + " whatever their keys. Choose one of the two.");
            }
            return how == null ? null : UpsertColumns.of(how, rows);
        } catch (PipelineException e) {
            throw table.cannotWrite(e);
        }
    }

    @Override
    public Optional<Position> position() {
        try {
            if (!table.refresh()) {
                return Optional.empty();
            }
            TableMetadata metadata = table.metadata();
            // A missing branch will begin where main is.
            PositionStore store = metadata.ref(settings.mode().branch()) == null ? positions.onMain() : positions;
            return store.read(metadata, table.io()).map(PositionStore.Stored::position);
        } catch (RuntimeException e) {
            throw failure("read the position from", e);
        }
    }

    @Override
    public String ensureDestination() {
        try {
            if (!table.isPinned() && !table.refresh()) {
                table.create(new NewTable(settings, input));
            }
            if (!input.columns().isEmpty() && NewTable.awaitsColumns(table.metadata())) {
                table.complete(new NewTable(settings, input));
            }
            if (!growsBy().columns().isEmpty()) {
                grow();
            }
            return table.metadata().uuid();
        } catch (RuntimeException e) {
            throw failure(table.isPinned() ? "add columns to" : "create", e);
        }
    }

    /** The columns that the table gains if it lacks them. */
    private Schema growsBy() {
        if (settings.mode().evolves()) {
            return input;
        }
        return upsert == null ? new Schema() : upsert.added();
    }

    private void grow() {
        for (int attempt = 1; ; attempt++) {
            table.refresh();
            SchemaGrowth growth = new SchemaGrowth(table.table(), growsBy());
            if (!growth.isNeeded()) {
                return;
            }
            try {
                growth.commit();
            } catch (CommitFailedException e) {
                if (attempt >= QUICK_ATTEMPTS) {
                    throw faults.translate("Table " + settings + " kept changing while columns were added", e, true);
                }
            }
        }
    }

    @Override
    public SinkWriter.Factory writerFactory() {
        try {
            table.refresh();
            planned = table.metadata().schema();
            plannedSpecId = table.metadata().defaultSpecId();
            Destination destination = destination(plan(table::metadata));
            return upsert == null ? destination : new UpsertWriters(destination, upsert);
        } catch (RuntimeException e) {
            throw failure("load", e);
        }
    }

    private Destination destination(WritePlan plan) {
        return new Destination(
                settings.toString(),
                table.metadata().uuid(),
                plan,
                table.io(),
                table.table().locationProvider(),
                table.table().operations().metadataFileLocation("staged-"),
                faults);
    }

    @Override
    public void inheritFrom(String formerName) {
        try {
            if (table.refresh()) {
                UpsertProperties.move(table.table(), settings.mode().branch(), formerName, pipeline);
            }
        } catch (RuntimeException e) {
            throw failure("commit to", e);
        }
    }

    @Override
    public void noteSourceSplits(Set<String> splits) {
        routedSplits = splits;
    }

    @Override
    public OptionalLong commit(Optional<Position> expected, Position next, List<Staged> staged) {
        try {
            table.refresh();
            List<StagedFiles> files = new ArrayList<>();
            List<StagedChanges> changes = new ArrayList<>();
            for (Staged output : staged) {
                if (output instanceof StagedFiles ours) {
                    requireSameTable(ours.tableUuid());
                    files.add(ours);
                } else {
                    requireSameTable(((StagedChanges) output).tableUuid());
                    changes.add((StagedChanges) output);
                }
            }
            if (!staged.isEmpty() && planned != null) {
                AlteredColumns.requireStillFit(
                        settings, input, planned, table.metadata().schema());
            }
            PositionedCommit attempts = new PositionedCommit(table, positions, settings.mode(), expected, next);
            if (changes.isEmpty()) {
                return OptionalLong.of(commit(attempts, () -> attempts.commit(files)));
            }
            Upserter.Offsets offsets =
                    new Upserter.Offsets(expected.map(Position::source), next.source(), routedSplits);
            Upserter.Work work = new Upserter.Work(Objects.requireNonNull(upsert), files, changes, offsets);
            return OptionalLong.of(commit(attempts, () -> upsertCommit().commit(attempts, work)));
        } catch (RuntimeException e) {
            throw failure("commit to", e);
        }
    }

    private UpsertCommit upsertCommit() {
        if (upserter == null) {
            upserter = new Upserter(pipeline, IndexMemory.OF_THIS_JVM);
        }
        return new UpsertCommit(
                settings,
                table,
                upserter,
                () -> destination(
                        WritePlan.of(table.metadata(), table.metadata().schema(), null)));
    }

    private void requireSameTable(String uuid) {
        if (!uuid.equals(table.metadata().uuid())) {
            throw table.recreated(uuid, table.metadata().uuid());
        }
    }

    // Files of the old partitioning stay valid, so a pipeline that could not start on the new one goes on as it was.
    @Override
    public boolean areWritersOutdated() {
        if (table.metadata().defaultSpecId() == plannedSpecId) {
            return false;
        }
        try {
            plan(this::grownMetadata);
            return true;
        } catch (PipelineException doesNotFit) {
            return false;
        }
    }

    /** The table as it was last read, which after a commit is what the commit replaced. It makes no call. */
    public TableMetadata lastSeen() {
        return table.metadata();
    }

    private long commit(PositionedCommit attempts, LongSupplier commit) {
        try {
            return commit.getAsLong();
        } catch (RuntimeException e) {
            // Another writer may commit, and expire the snapshot that we build on, before we have read its manifests.
            if (Faults.isMissingFile(e) && attempts.wasOvertaken()) {
                throw faults.translate("Table " + settings + " changed during the commit", e, true);
            }
            throw e;
        }
    }

    @Override
    public void discard(List<Staged> staged) {
        if (table.isPinned()) {
            for (Staged output : staged) {
                if (output instanceof StagedFiles files) {
                    files.delete(table.io());
                } else {
                    ((StagedChanges) output).delete(table.io());
                }
            }
        }
    }

    @Override
    public void close() {
        try (table) {
            if (upserter != null) {
                upserter.close();
            }
        }
    }

    private void checkInput() {
        boolean exists = table.refresh() && !NewTable.awaitsColumns(table.metadata());
        plan(() -> exists ? grownMetadata() : new NewTable(settings, input).preview());
        planned = exists ? table.metadata().schema() : null;
    }

    private TableMetadata grownMetadata() {
        SchemaGrowth growth = growsBy().columns().isEmpty() ? null : new SchemaGrowth(table.table(), growsBy());
        return growth != null && growth.isNeeded() ? table.metadata().updateSchema(growth.preview()) : table.metadata();
    }

    private WritePlan plan(Supplier<TableMetadata> description) {
        try {
            TableMetadata metadata = description.get();
            if (!settings.partitioning().isEmpty()) {
                PartitionSpec asked = PartitionText.parse(settings.partitioning(), metadata.schema());
                if (!PartitionText.areEquivalent(asked, metadata.spec())) {
                    throw new PipelineException("the table is " + PartitionText.describe(metadata.spec())
                            + ", and the pipeline expects it to be " + PartitionText.describe(asked)
                            + ". Change the table's partitioning, or leave out partitionedBy to follow it.");
                }
            }
            SnapshotRef ref = metadata.ref(settings.mode().branch());
            if (ref != null && ref.isTag()) {
                throw new PipelineException("'" + settings.mode().branch() + "' is a tag, and not a branch");
            }
            if (upsert == null && metadata.propertyAsBoolean(TableProperties.UPSERT_ENABLED, false)) {
                throw new PipelineException(TableProperties.UPSERT_ENABLED + " is true, and appending would leave"
                        + " several rows for a key. Add .upsert(keys) to the table.");
            }
            Overwrite.check(settings.mode(), metadata);
            return WritePlan.of(metadata, input, settings.mode().filter());
        } catch (PipelineException | IllegalArgumentException | IllegalStateException | ValidationException e) {
            throw table.cannotWrite(e);
        }
    }

    private PipelineException failure(String action, RuntimeException cause) {
        return faults.translate("Cannot " + action + " table " + settings, cause);
    }
}
