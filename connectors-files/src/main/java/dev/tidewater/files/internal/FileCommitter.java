package dev.tidewater.files.internal;

import dev.tidewater.FileFormat;
import dev.tidewater.PipelineException;
import dev.tidewater.spi.FileEncoder;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.PositionConflictException;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.Staged;
import dev.tidewater.spi.engine.EngineRows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Commits files by storing a record that lists them, and then moving them to their visible names. No record is stored
 * before the moves of the one before are done, so after a crash only the latest can have any left.
 */
public final class FileCommitter implements SinkCommitter {
    private final StagingWriter.Plan plan;
    private final Location location;
    private final Layout layout;
    private final Folder folder;
    private final CommitLog log;
    private @Nullable Commit lastPublished;

    FileCommitter(StagingWriter.Plan plan, Folder folder) {
        this.plan = plan;
        this.location = plan.location();
        this.layout = plan.layout();
        this.folder = folder;
        this.log = new CommitLog(folder, location, layout);
    }

    public static SinkCommitter open(
            Location location, String pipeline, FileFormat format, Schema input, WriteOptions options) {
        try (FileEncoder encoder = format.encoderFor(input)) {
            if (encoder.compressesItself() && options.compression() != null) {
                throw new PipelineException(format + " compresses its files by itself. Remove .compressed(...).");
            }
        }
        if (options.allowEmpty() && !options.overwrite()) {
            throw new PipelineException(".allowEmpty() is for an overwrite. Add .overwrite(), or remove it.");
        }
        return openUnchecked(location, pipeline, format, input, options);
    }

    public static SinkCommitter openUnchecked(
            Location location, String pipeline, FileFormat format, Schema input, WriteOptions options) {
        return new FileCommitter(
                new StagingWriter.Plan(location, Layout.of(pipeline), format, input, options), Folder.open(location));
    }

    @Override
    public Optional<Position> position() {
        return log.latest().map(Commit::position);
    }

    @Override
    public String ensureDestination() {
        if (plan.options().overwrite()) {
            // Refuses now what the commit would refuse after all the work.
            filesToReplace();
        }
        if (folder.read(Layout.IDENTITY).isEmpty()) {
            folder.createIfAbsent(Layout.IDENTITY, UUID.randomUUID().toString());
        }
        String identity = folder.read(Layout.IDENTITY)
                .orElseThrow(() -> new PipelineException(location + " was deleted while the pipeline was starting"));
        if (folder.createIfAbsent(Layout.IDENTITY, identity)) {
            throw new PipelineException("The server of " + location + " ignores the condition If-None-Match, without"
                    + " which two runs could both commit. Use one that has conditional writes, or write to a table.");
        }
        return identity;
    }

    @Override
    public SinkWriter.Factory writerFactory() {
        return plan;
    }

    @Override
    public OptionalLong commit(Optional<Position> expected, Position next, List<Staged> staged) {
        Optional<Commit> latest = log.latest();
        if (latest.isPresent() && latest.get().stores(next)) {
            publish(latest.get());
            return OptionalLong.empty();
        }
        if (!latest.map(commit -> commit.position().commitId()).equals(expected.map(Position::commitId))) {
            throw new PositionConflictException();
        }
        latest.ifPresent(this::publish);

        boolean isClaim = expected.isEmpty() || expected.get().generation() < next.generation();
        // Listed before the claim, so that all of them are from runs which it fences. The exception is a run that reads
        // an engine's own rows: its checkpoint may hold staged files, to be committed after the claim.
        boolean fencesStaged = isClaim && !next.source().offsets().containsKey(EngineRows.DELIVERIES);
        List<String> abandoned = fencesStaged ? folder.list(layout.staging()) : List.of();
        long number = latest.map(Commit::number).orElse(0L) + 1;
        List<String> removed = plan.options().overwrite() && !isClaim ? filesToReplace() : List.of();
        Commit commit = new Commit(number, next, removed, visibleNames(number, staged));
        if (!log.append(commit)) {
            throw new PositionConflictException();
        }
        publish(commit);
        tidy(commit, abandoned);
        return OptionalLong.empty();
    }

    @Override
    public void discard(List<Staged> staged) {
        folder.delete(staged.stream()
                .map(file -> layout.staged(((StagedFile) file).id()))
                .toList());
    }

    @Override
    public void close() {
        folder.close();
    }

    private List<String> visibleNames(long commit, List<Staged> staged) {
        List<String> names = new ArrayList<>();
        for (Staged each : staged) {
            StagedFile file = (StagedFile) each;
            requirePresent(file, commit);
            names.add(Commit.visibleName(commit, names.size(), file));
        }
        return names;
    }

    // Once the record is stored, a file that is missing counts as moved.
    private void requirePresent(StagedFile file, long commit) {
        String path = layout.staged(file.id());
        if (folder.size(path).equals(OptionalLong.of(file.bytes()))) {
            return;
        }
        if (log.latest().filter(other -> other.number() >= commit).isPresent()) {
            throw new PositionConflictException();
        }
        throw new PipelineException("A task wrote " + location + "/" + path + ", which is not there as it was written,"
                + " so nothing was committed. On a cluster, all machines must share the folder.");
    }

    // Old files go first, so that a reader never sees old and new rows together.
    private void publish(Commit commit) {
        if (!commit.equals(lastPublished)) {
            folder.delete(commit.removed());
            Map<String, String> moves = new LinkedHashMap<>();
            commit.added().forEach(name -> moves.put(layout.staged(Commit.stagedId(name)), name));
            folder.move(moves);
            lastPublished = commit;
        }
    }

    private void tidy(Commit latest, List<String> abandoned) {
        try {
            log.pruneBefore(latest);
            folder.delete(abandoned.stream().map(layout::staged).toList());
        } catch (PipelineException e) {
            LoggerFactory.getLogger(FileCommitter.class).warn("Files that are not needed remain in {}", location, e);
        }
    }

    private List<String> filesToReplace() {
        try (Storage storage = location.open()) {
            List<String> names = storage.list(new Selection("", List.of())).stream()
                    .map(StoredFile::name)
                    .sorted()
                    .toList();
            for (String name : names) {
                if (!Commit.isVisibleName(name)) {
                    throw new PipelineException(location + " holds '" + name + "', which no pipeline wrote. An"
                            + " overwrite deletes no such file: remove it yourself, or choose another folder.");
                }
            }
            return names;
        } catch (IOException e) {
            throw Faults.reading(location, e);
        }
    }
}
