package dev.tidewater.iceberg.internal.maintenance;

import dev.tidewater.iceberg.internal.commit.IcebergCommitter;
import dev.tidewater.iceberg.internal.commit.TableSettings;
import dev.tidewater.spi.Background;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.Staged;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** A pipeline's committer, which takes turns with maintenance and tells the table's {@link Upkeep} of each commit. */
public final class MaintainedCommitter implements SinkCommitter {
    private final TableSettings settings;
    private final IcebergCommitter committer;
    // For a committer that no coordinator holds, such as a task's for its dead letters.
    private final Background own = new Background();
    private Background background = own;
    private @Nullable String tableUuid;

    public MaintainedCommitter(TableSettings settings, IcebergCommitter committer) {
        this.settings = settings;
        this.committer = committer;
    }

    @Override
    public void useBackground(Background ofTheRun) {
        background = ofTheRun;
    }

    @Override
    public void noteSourceSplits(Set<String> splits) {
        committer.noteSourceSplits(splits);
    }

    @Override
    public Optional<Position> position() {
        return committer.position();
    }

    @Override
    public String ensureDestination() {
        tableUuid = committer.ensureDestination();
        return tableUuid;
    }

    @Override
    public SinkWriter.Factory writerFactory() {
        return committer.writerFactory();
    }

    @Override
    public OptionalLong commit(Optional<Position> expected, Position next, List<Staged> staged) {
        OptionalLong snapshot;
        try (Turn turn = tableUuid == null ? null : Turn.ofPipeline(tableUuid)) {
            snapshot = committer.commit(expected, next, staged);
        }
        TableMetadata before = committer.lastSeen();
        if (MaintenanceProperties.isEnabled(settings, before)) {
            String name = before.uuid() + "/" + settings.mode().branch();
            background
                    .chore(name, Upkeep.class, () -> new Upkeep(settings, background, before))
                    .committedAfter(before);
        }
        return snapshot;
    }

    @Override
    public boolean areWritersOutdated() {
        return committer.areWritersOutdated();
    }

    @Override
    public void discard(List<Staged> staged) {
        committer.discard(staged);
    }

    @Override
    public void close() {
        try (committer) {
            own.close();
        }
    }
}
