package dev.tidewater.iceberg.internal.commit;

import dev.tidewater.PipelineException;
import dev.tidewater.iceberg.internal.catalog.Faults;
import dev.tidewater.iceberg.internal.write.Destination;
import dev.tidewater.iceberg.internal.write.StagedFiles;
import dev.tidewater.iceberg.internal.write.WritePlan;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.Staged;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.TypeUtil;
import org.jspecify.annotations.Nullable;

/** One pipeline's connection to one table. */
public final class IcebergCommitter implements SinkCommitter {
    private final TableSettings settings;
    private final Schema input;
    private final PinnedTable table;
    private final PositionStore positions;
    private final Faults faults;
    private @Nullable Schema planned;

    private IcebergCommitter(TableSettings settings, String pipeline, Schema input) {
        this.settings = settings;
        this.input = input;
        this.table = new PinnedTable(settings);
        this.positions = new PositionStore(settings, pipeline, settings.mode().branch());
        this.faults = settings.catalog().faults();
    }

    /** Checks the input against the table, or against the one that would be created. */
    public static SinkCommitter open(TableSettings settings, String pipeline, Schema input) {
        IcebergCommitter committer = new IcebergCommitter(settings, pipeline, input);
        try {
            committer.checkInput();
            return committer;
        } catch (RuntimeException e) {
            committer.close();
            throw committer.failure("load", e);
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
            return table.metadata().uuid();
        } catch (RuntimeException e) {
            throw failure("create", e);
        }
    }

    @Override
    public SinkWriter.Factory writerFactory() {
        try {
            table.refresh();
            planned = table.metadata().schema();
            return new Destination(
                    settings.toString(),
                    table.metadata().uuid(),
                    plan(table::metadata),
                    table.io(),
                    table.table().locationProvider(),
                    table.table().operations().metadataFileLocation("staged-"),
                    faults);
        } catch (RuntimeException e) {
            throw failure("load", e);
        }
    }

    @Override
    public OptionalLong commit(Optional<Position> expected, Position next, List<Staged> staged) {
        try {
            table.refresh();
            List<StagedFiles> files = new ArrayList<>();
            for (Staged output : staged) {
                StagedFiles ours = (StagedFiles) output;
                if (!ours.tableUuid().equals(table.metadata().uuid())) {
                    throw table.recreated(ours.tableUuid(), table.metadata().uuid());
                }
                files.add(ours);
            }
            if (!files.isEmpty()) {
                requireSameColumns(table.metadata().schema());
            }
            return OptionalLong.of(
                    commit(new PositionedCommit(table, positions, settings.mode(), expected, next), files));
        } catch (RuntimeException e) {
            throw failure("commit to", e);
        }
    }

    /** Files name a column by its id, so one that was dropped and added again would read as null in every new row. */
    private void requireSameColumns(Schema current) {
        if (planned == null || planned.schemaId() == current.schemaId()) {
            return;
        }
        TypeUtil.indexByName(planned.asStruct()).forEach((name, id) -> {
            if (current.findField(id) == null && has(current, name) && has(input, name)) {
                throw new PipelineException("Column '" + name + "' of table " + settings + " was dropped and added"
                        + " again, and the pipeline has been writing the old one. Start it again to fill the new one.");
            }
        });
    }

    // Iceberg's own look-up refuses a schema with two names that differ only in case.
    private static boolean has(Schema schema, String name) {
        return TypeUtil.indexByName(schema.asStruct()).keySet().stream().anyMatch(name::equalsIgnoreCase);
    }

    private long commit(PositionedCommit attempts, List<StagedFiles> files) {
        try {
            return attempts.commit(files);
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
                ((StagedFiles) output).delete(table.io());
            }
        }
    }

    @Override
    public void close() {
        table.close();
    }

    private void checkInput() {
        boolean exists = table.refresh();
        plan(() -> exists ? table.metadata() : new NewTable(settings, input).preview());
        planned = exists ? table.metadata().schema() : null;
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
