package dev.tidewater.singlestore;

import dev.tidewater.Source;
import dev.tidewater.singlestore.internal.read.Scan;
import dev.tidewater.singlestore.internal.read.ScanEnumerator;
import dev.tidewater.singlestore.internal.read.ScanReader;
import dev.tidewater.singlestore.internal.read.Shape;
import dev.tidewater.singlestore.internal.sql.Server;
import dev.tidewater.singlestore.internal.sql.TableName;
import dev.tidewater.spi.PushDownSource;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitReader;
import java.time.Duration;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * A table or a query as a source, streamed in bounded memory. Each method returns a changed copy.
 *
 * <p>A table whose primary key is one integer is read {@linkplain #splitBy by ranges} of it. Any other table, and a
 * query, is read by one statement, whose rows are committed together. Either way a pipeline that appends reads it once:
 * for later rows, read {@linkplain #incrementalBy by increments}, or overwrite the destination.
 *
 * <p>The schema is looked up when it is first needed, and this object then keeps it.
 */
public final class SingleStoreSource implements PushDownSource {
    private static final long serialVersionUID = 1L;
    private static final int MOST_SPLITS = 4096;
    private static final Scan.Division DEFAULT = new Scan.Division(Scan.Mode.ONCE, null, 0, Duration.ofMinutes(1));

    private final Scan scan;
    private final boolean narrowed;
    private volatile @Nullable Shape shape;

    private SingleStoreSource(Scan scan, @Nullable Shape narrowedShape) {
        this.scan = scan;
        this.narrowed = narrowedShape != null;
        this.shape = narrowedShape;
    }

    static SingleStoreSource ofTable(Server server, TableName table) {
        return new SingleStoreSource(new Scan(server, table, table.sql(), DEFAULT), null);
    }

    // The line break ends a comment at the query's end.
    static SingleStoreSource ofQuery(Server server, String sql) {
        String from = "(" + sql.strip().replaceFirst(";\\z", "") + "\n) AS q";
        return new SingleStoreSource(new Scan(server, null, from, DEFAULT), null);
    }

    /**
     * Reads in parallel, by ranges of equal width of a column of integers, dates or timestamps that has no nulls. Each
     * range is read at its own moment, so the whole is no snapshot of a table that is changing.
     */
    public SingleStoreSource splitBy(String column, int splits) {
        if (splits < 1 || splits > MOST_SPLITS) {
            throw new IllegalArgumentException("The number of splits is from 1 to " + MOST_SPLITS + ": " + splits);
        }
        return with(Scan.Mode.ONCE, column, splits, scan.division().settleTime());
    }

    /**
     * Makes each run read the rows past those that the pipeline has read, by a column of integers, dates or timestamps
     * that has no nulls. It must grow: a row that is committed with a value already passed is not read.
     */
    public SingleStoreSource incrementalBy(String column) {
        return with(Scan.Mode.INCREMENTS, column, 0, scan.division().settleTime());
    }

    /**
     * Sets how far increments of a date or a timestamp stay behind the server's clock, so that rows whose transactions
     * are still open are not passed. It counts in whole seconds, and is a minute by default.
     */
    public SingleStoreSource settleTime(Duration time) {
        if (time.isNegative()) {
            throw new IllegalArgumentException("A settle time cannot be negative: " + time);
        }
        Scan.Division now = scan.division();
        return with(now.mode(), now.column(), now.splits(), time);
    }

    /** Reads the present rows, and then looks for increments every second until the run is stopped. */
    public SingleStoreSource stream() {
        return streaming(Scan.Mode.STREAM);
    }

    /** The same, without the rows that are there at the pipeline's very first start. */
    public SingleStoreSource streamFromNow() {
        return streaming(Scan.Mode.STREAM_FROM_NOW);
    }

    @Override
    public Schema schema() {
        return shape().schema();
    }

    @Override
    public SplitEnumerator openEnumerator() {
        return new ScanEnumerator(scan, shape());
    }

    @Override
    public SplitReader openReader() {
        return new ScanReader(scan, shape());
    }

    @Override
    public Source pushDown(Set<String> columns, Expression filter) {
        return new SingleStoreSource(scan, shape().narrowed(columns, filter));
    }

    @Override
    public Source limitedTo(long rows) {
        return new SingleStoreSource(scan, shape().limited(rows));
    }

    @Override
    public String toString() {
        Scan.Division division = scan.division();
        String how = switch (division.mode()) {
            case ONCE -> division.column() == null ? "" : ", in ranges of " + division.column();
            case INCREMENTS -> ", in increments of " + division.column();
            case STREAM, STREAM_FROM_NOW -> ", streaming by " + division.column();
        };
        return scan.name().replaceAll("\\s*\\R\\s*", " ") + " in " + scan.server() + how + (narrowed ? shape : "");
    }

    private SingleStoreSource streaming(Scan.Mode mode) {
        Scan.Division now = scan.division();
        if (now.mode() == Scan.Mode.ONCE) {
            throw new IllegalStateException("A stream needs a column that grows. Call .incrementalBy(column) first");
        }
        return with(mode, now.column(), 0, now.settleTime());
    }

    private SingleStoreSource with(Scan.Mode mode, @Nullable String column, int splits, Duration settleTime) {
        return new SingleStoreSource(scan.with(new Scan.Division(mode, column, splits, settleTime)), null);
    }

    private Shape shape() {
        Shape known = shape;
        if (known == null) {
            known = scan.describe();
            shape = known;
        }
        return known;
    }
}
