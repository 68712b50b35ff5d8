package dev.tidewater.singlestore.internal.write;

import dev.tidewater.column.Batch;
import dev.tidewater.singlestore.internal.sql.Session;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Streams rows straight into the table. Tasks load side by side, and hold the position only in order to commit. */
final class AppendedRows implements Rows {
    // Large enough that commits cost nothing, and small enough that a failure repeats seconds of work.
    private static final long BYTES_PER_COMMIT = 256L << 20;

    private final LoadPlan plan;
    private final Session session;
    private final Transaction transaction;
    private final RowEncoder encoder;
    private @Nullable Loader loader;

    AppendedRows(LoadPlan plan, Session session, Transaction transaction) {
        this.plan = plan;
        this.session = session;
        this.transaction = transaction;
        encoder = new RowEncoder(plan);
    }

    @Override
    public void add(Batch batch) {
        if (loader == null) {
            transaction.begin();
            Target target = plan.target();
            loader = new Loader(session, target.compression(), plan.loadStatement(target.name(), List.of()));
        }
        encoder.append(batch, loader.text());
        loader.added(batch.size());
    }

    @Override
    public boolean isFull() {
        return loader != null && loader.bytes() >= BYTES_PER_COMMIT;
    }

    @Override
    public long finish() {
        long bytes = 0;
        if (loader != null) {
            loader.finish();
            bytes = loader.bytes();
            loader = null;
        }
        transaction.lock();
        return bytes;
    }

    @Override
    public void close() {
        if (loader != null) {
            loader.close();
        }
    }
}
