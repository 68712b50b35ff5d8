package dev.tidewater.singlestore.internal.write;

import dev.tidewater.PipelineException;
import dev.tidewater.singlestore.internal.sql.Session;
import dev.tidewater.singlestore.internal.sql.Sql;
import dev.tidewater.singlestore.internal.sql.SqlFilter;
import dev.tidewater.singlestore.internal.sql.StoredTable;
import dev.tidewater.singlestore.internal.sql.TableName;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.Staged;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Copies the tasks' staging tables into the table, in one transaction with the position and with the delete of an
 * overwrite. SingleStore cannot swap two tables in one step, and a copy also keeps the table's keys and grants.
 */
public final class StagedCommitter extends Committer {
    private static final Logger LOG = LoggerFactory.getLogger(StagedCommitter.class);
    private static final int DIGEST_LENGTH = 12;

    StagedCommitter(Target target, String pipeline, @Nullable Destination destination) {
        super(target, pipeline, destination);
    }

    /** Drops what killed runs have staged for a table. */
    public static void dropStages(Session session, TableName table) {
        stages(session, table, prefix(table)).forEach(stage -> drop(session, stage));
    }

    @Override
    public SinkWriter.Factory writerFactory() {
        LoadPlan plan = plan();
        String prefix = prefix();
        return memoryLimit -> new StagingWriter(plan, prefix);
    }

    @Override
    public OptionalLong commit(Optional<Position> expected, Position next, List<Staged> staged) {
        boolean isClaim = expected.map(Position::generation).orElse(0L) < next.generation() && staged.isEmpty();
        // What was staged before a claim can never be committed after it.
        List<TableName> orphans = isClaim ? stages(session, target.name(), prefix()) : List.of();
        Optional<SqlFilter> replaced = isClaim ? Optional.empty() : replacedRows();
        session.begin();
        Optional<Position> stored = positions
                .lock()
                .map(Positions.Entry::position)
                .filter(found ->
                        !target.mode().isOverwrite() || found.destination().equals(next.destination()));
        if (isSameCommit(stored, Optional.of(next))) {
            session.rollBack();
        } else if (isSameCommit(stored, expected)) {
            replaced.ifPresent(
                    rows -> session.run("DELETE FROM " + target.name().sql() + rows.where()));
            staged.forEach(part -> copy((StagingWriter.Part) part));
            positions.write(next, Map.of());
            session.commit();
        } else {
            throw positions.conflict();
        }
        dropQuietly(orphans);
        discard(staged);
        return OptionalLong.empty();
    }

    @Override
    public void discard(List<Staged> staged) {
        dropQuietly(
                staged.stream().map(part -> ((StagingWriter.Part) part).table()).toList());
    }

    static void drop(Session session, TableName stage) {
        session.run("DROP TABLE IF EXISTS " + stage.sql());
    }

    private void copy(StagingWriter.Part part) {
        String columns = Sql.names(part.columns());
        session.requireCount(
                part.rows(),
                session.store("INSERT INTO " + target.name().sql() + " (" + columns + ") SELECT " + columns + " FROM "
                        + part.table().sql()));
    }

    private void dropQuietly(List<TableName> stages) {
        try {
            stages.forEach(stage -> drop(session, stage));
        } catch (PipelineException e) {
            LOG.warn("Staging tables of {} stay until the next run of pipeline '{}'", target.name(), pipeline, e);
        }
    }

    private String prefix() {
        return prefix(target.name()) + Positions.digest(pipeline).substring(0, DIGEST_LENGTH) + "_";
    }

    private static String prefix(TableName table) {
        return StoredTable.OWN_PREFIX + "stage_"
                + Positions.digest(table.table()).substring(0, DIGEST_LENGTH) + "_";
    }

    private static List<TableName> stages(Session session, TableName table, String prefix) {
        return StoredTable.tablesIn(session, table.database()).stream()
                .filter(name -> name.startsWith(prefix))
                .map(table::sibling)
                .toList();
    }
}
