package dev.tidewater.singlestore;

import dev.tidewater.PipelineException;
import dev.tidewater.Source;
import dev.tidewater.TableRef;
import dev.tidewater.TableSource;
import dev.tidewater.singlestore.internal.sql.Server;
import dev.tidewater.singlestore.internal.sql.Session;
import dev.tidewater.singlestore.internal.sql.StoredTable;
import dev.tidewater.singlestore.internal.sql.TableName;
import dev.tidewater.singlestore.internal.write.Committer;
import dev.tidewater.singlestore.internal.write.Destination;
import dev.tidewater.singlestore.internal.write.Positions;
import dev.tidewater.singlestore.internal.write.Target;
import dev.tidewater.singlestore.internal.write.Target.Layout;
import dev.tidewater.singlestore.internal.write.Target.Mode;
import dev.tidewater.spi.PushDownSource;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitReader;
import dev.tidewater.spi.TransactionalSink;
import dev.tidewater.spi.Upsert;
import dev.tidewater.value.Schemas;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;

/**
 * A table in SingleStore. As a sink it is loaded in bulk, by all tasks at once; as a source it reads as
 * {@link SingleStoreSource} says. What only an Iceberg table has, such as snapshots, is refused by name. Each method
 * returns a changed copy.
 *
 * <pre>{@code
 * singleStore.table("shop.orders").upsert("id").sortKey("placed")
 * }</pre>
 */
public sealed class SingleStoreTable implements TableRef, PushDownSource {
    private static final long serialVersionUID = 1L;

    private final Target target;
    private final SingleStoreSource source;

    private SingleStoreTable(Target target) {
        this.target = target;
        this.source = SingleStoreSource.ofTable(target.server(), target.name());
    }

    static SingleStoreTable of(Server server, TableName name, Compression compression) {
        Layout plain = new Layout(List.of(), List.of(), List.of(), false);
        return of(new Target(server, name, plain, new Mode(false, null, false, null, false), compression));
    }

    private static SingleStoreTable of(Target target) {
        return target.mode().staged() ? new SingleStoreTable(target) : new CommittedByTasks(target);
    }

    /** Sets a new table's primary key, which a table that exists must have. An upsert's key is one already. */
    public SingleStoreTable primaryKey(String... columns) {
        Layout now = target.layout();
        return with(new Layout(List.of(columns), now.shardKey(), now.sortKey(), now.rowstore()));
    }

    /** Sets the columns by which a new table's rows are spread, which must lie within its primary key if it has one. */
    public SingleStoreTable shardKey(String... columns) {
        Layout now = target.layout();
        return with(new Layout(now.primaryKey(), List.of(columns), now.sortKey(), now.rowstore()));
    }

    /** Sets the columns by which a new columnstore table is sorted. */
    public SingleStoreTable sortKey(String... columns) {
        Layout now = target.layout();
        return with(new Layout(now.primaryKey(), now.shardKey(), List.of(columns), now.rowstore()));
    }

    /** Makes a new table a rowstore, in memory. By default it is a columnstore. */
    public SingleStoreTable rowstore() {
        Layout now = target.layout();
        return with(new Layout(now.primaryKey(), now.shardKey(), now.sortKey(), true));
    }

    /**
     * Appends through staging tables, so that all tasks' rows appear in one commit, at the cost of a copy on the server.
     * Rows from a Spark {@code Dataset} or a Flink {@code Table} need this, or an overwrite.
     */
    public SingleStoreTable inOneCommit() {
        Mode now = target.mode();
        return with(new Mode(true, now.replaced(), now.allowEmpty(), now.upsert(), now.evolving()));
    }

    /** Replaces all rows in one transaction, which keeps the table and its keys. */
    @Override
    public SingleStoreTable overwrite() {
        return overwriteWhere(Mode.ALL_ROWS);
    }

    @Override
    public SingleStoreTable overwriteWhere(String condition) {
        Mode now = target.mode();
        return with(new Mode(true, Objects.requireNonNull(condition), now.allowEmpty(), now.upsert(), now.evolving()));
    }

    @Override
    public SingleStoreTable allowEmpty() {
        Mode now = target.mode();
        return with(new Mode(now.staged(), now.replaced(), true, now.upsert(), now.evolving()));
    }

    @Override
    public SingleStoreTable upsert(String... keys) {
        return with(Upsert.by(keys));
    }

    @Override
    public SingleStoreTable orderedBy(String column) {
        return with(requireUpsert("orderedBy").orderedBy(column));
    }

    @Override
    public SingleStoreTable softDeletes(String column) {
        return with(requireUpsert("softDeletes").withSoftDeletes(column));
    }

    @Override
    public SingleStoreTable allowIncompleteRows() {
        return with(requireUpsert("allowIncompleteRows").withIncompleteRows());
    }

    /** Adds the columns that the table lacks. It changes no column's type, which a columnstore does not allow. */
    @Override
    public SingleStoreTable evolving() {
        Mode now = target.mode();
        return with(new Mode(now.staged(), now.replaced(), now.allowEmpty(), now.upsert(), true));
    }

    /** As {@link SingleStoreSource#splitBy}. */
    public SingleStoreSource splitBy(String column, int splits) {
        return source.splitBy(column, splits);
    }

    /** As {@link SingleStoreSource#incrementalBy}. */
    public SingleStoreSource incrementalBy(String column) {
        return source.incrementalBy(column);
    }

    @Override
    public void create(String columns) {
        if (!createIfMissing(columns)) {
            throw new PipelineException("The table " + target.name() + " exists already in " + target.server());
        }
    }

    @Override
    public boolean createIfMissing(String columns) {
        Destination destination = new Destination(target, Schemas.parse(columns));
        try (Session session = target.session()) {
            if (StoredTable.identity(session, target.name()).isPresent()) {
                return false;
            }
            Positions.forget(session, target.name());
            destination.create(session);
            return true;
        }
    }

    @Override
    public SinkCommitter openCommitter(String pipeline, Schema input) {
        return Committer.open(target, pipeline, input);
    }

    @Override
    public SinkCommitter openPositions(String pipeline) {
        return Committer.open(target, pipeline, null);
    }

    @Override
    public boolean isOverwrite() {
        return target.mode().isOverwrite();
    }

    @Override
    public boolean allowsEmptyOverwrite() {
        return target.mode().allowEmpty();
    }

    @Override
    public Optional<Upsert> upserting() {
        return Optional.ofNullable(target.mode().upsert());
    }

    @Override
    public Schema schema() {
        return source.schema();
    }

    @Override
    public SplitEnumerator openEnumerator() {
        return source.openEnumerator();
    }

    @Override
    public SplitReader openReader() {
        return source.openReader();
    }

    @Override
    public Source pushDown(Set<String> columns, Expression filter) {
        return source.pushDown(columns, filter);
    }

    @Override
    public Source limitedTo(long rows) {
        return source.limitedTo(rows);
    }

    @Override
    public TableRef partitionedBy(String... fields) {
        throw refusal("partitionedBy", "Use .shardKey(...) or .sortKey(...)");
    }

    @Override
    public TableRef replacePartitions() {
        throw refusal("replacePartitions", "Use .overwriteWhere(...)");
    }

    @Override
    public TableRef property(String key, String value) {
        throw refusal("property", "The driver's properties go to SingleStore.property(...)");
    }

    @Override
    public TableSource stream() {
        throw refusal("stream", "Use .incrementalBy(column).stream()");
    }

    @Override
    public TableSource streamFromNow() {
        throw refusal("streamFromNow", "Use .incrementalBy(column).streamFromNow()");
    }

    @Override
    public TableRef branch(String name) {
        throw noHistory("branch");
    }

    @Override
    public TableSource atSnapshot(long snapshotId) {
        throw noHistory("atSnapshot");
    }

    @Override
    public TableSource asOf(Instant time) {
        throw noHistory("asOf");
    }

    @Override
    public TableSource atTag(String tag) {
        throw noHistory("atTag");
    }

    @Override
    public TableSource atBranch(String branch) {
        throw noHistory("atBranch");
    }

    @Override
    public TableSource streamAfter(long snapshotId) {
        throw noHistory("streamAfter");
    }

    @Override
    public TableSource skipDeletesAndOverwrites() {
        throw noHistory("skipDeletesAndOverwrites");
    }

    @Override
    public Source metadata(String name) {
        throw refusal("metadata", "Query information_schema");
    }

    @Override
    public String toString() {
        return target.name() + " in " + target.server() + target.mode();
    }

    private Upsert requireUpsert(String option) {
        return upserting().orElseThrow(() -> new IllegalStateException(option + " needs .upsert(...) before it"));
    }

    private SingleStoreTable with(Upsert upsert) {
        Mode now = target.mode();
        return with(new Mode(now.staged(), now.replaced(), now.allowEmpty(), upsert, now.evolving()));
    }

    private SingleStoreTable with(Mode mode) {
        return of(new Target(target.server(), target.name(), target.layout(), mode, target.compression()));
    }

    private SingleStoreTable with(Layout layout) {
        return of(new Target(target.server(), target.name(), layout, target.mode(), target.compression()));
    }

    private PipelineException noHistory(String option) {
        return refusal(option, "It keeps no snapshots");
    }

    private PipelineException refusal(String option, String advice) {
        return new PipelineException(
                option + "(...) has no meaning for " + target.name() + ", a table in SingleStore. " + advice + ".");
    }

    /** The coordinator tells by a sink's class who commits. */
    private static final class CommittedByTasks extends SingleStoreTable implements TransactionalSink {
        private static final long serialVersionUID = 1L;

        CommittedByTasks(Target target) {
            super(target);
        }
    }
}
