package dev.tidewater.singlestore.internal.write;

import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.singlestore.internal.sql.Session;
import dev.tidewater.singlestore.internal.sql.TableName;
import dev.tidewater.spi.RowCheck;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.Staged;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads a task's rows into a new table for each flush, which has the destination's columns and no keys. */
final class StagingWriter implements SinkWriter {
    private static final Logger LOG = LoggerFactory.getLogger(StagingWriter.class);

    private final LoadPlan plan;
    private final String prefix;
    private final Session session;
    private final RowEncoder encoder;
    private final @Nullable RowCheck scope;
    private final Guard guard = new Guard();
    private @Nullable TableName stage;
    private @Nullable Loader loader;

    record Part(TableName table, List<String> columns, long rows, long bytes) implements Staged {}

    StagingWriter(LoadPlan plan, String prefix) {
        this.plan = plan;
        this.prefix = prefix;
        session = plan.target().session();
        encoder = new RowEncoder(plan);
        String replaced = plan.target().mode().replaced();
        scope = replaced == null || replaced.equals(Target.Mode.ALL_ROWS) ? null : RowCheck.of(replaced, plan.input());
    }

    @Override
    public void write(Batch batch) {
        guard.run(() -> {
            if (scope != null) {
                scope.firstMiss(batch).ifPresent(row -> {
                    throw batch.badRecord(
                            row,
                            "the row is not among those to be replaced, where "
                                    + plan.target().mode().replaced());
                });
            }
            Loader open = loader == null ? begin() : loader;
            encoder.append(batch, open.text());
            open.added(batch.size());
        });
    }

    @Override
    public boolean isFull() {
        return false;
    }

    @Override
    public List<Staged> flush() {
        return guard.call(() -> {
            if (loader == null || stage == null || loader.rows() == 0) {
                return List.of();
            }
            loader.finish();
            Part part = new Part(stage, plan.columnNames(), loader.rows(), loader.bytes());
            loader = null;
            stage = null;
            return List.of(part);
        });
    }

    @Override
    public void close() {
        if (loader != null) {
            loader.close();
        }
        session.close();
        if (stage != null) {
            try (Session fresh = plan.target().session()) {
                StagedCommitter.drop(fresh, stage);
            } catch (PipelineException e) {
                LOG.warn("The staging table {} stays until the pipeline's next run", stage, e);
            }
        }
    }

    private Loader begin() {
        TableName table = plan.target().name();
        TableName created =
                table.sibling(prefix + Long.toHexString(UUID.randomUUID().getLeastSignificantBits()));
        stage = created;
        session.run("CREATE TABLE " + created.sql() + " (" + plan.columnDefinitions() + ", SORT KEY ())");
        loader = new Loader(session, plan.target().compression(), plan.loadStatement(created, List.of()));
        return loader;
    }
}
