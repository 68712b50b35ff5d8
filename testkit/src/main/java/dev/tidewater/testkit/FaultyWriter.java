package dev.tidewater.testkit;

import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.spi.Envelopes;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.Staged;
import dev.tidewater.spi.TransactionalWriter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A writer that reports each {@link Step} to its faults. */
class FaultyWriter implements SinkWriter {
    private final SinkWriter writer;
    private final Faults faults;
    private @Nullable PipelineException failure;

    private FaultyWriter(SinkWriter writer, Faults faults) {
        this.writer = writer;
        this.faults = faults;
    }

    static SinkWriter around(SinkWriter writer, Faults faults) {
        return writer instanceof TransactionalWriter transactional
                ? new Transactional(transactional, faults)
                : new FaultyWriter(writer, faults);
    }

    @Override
    public void write(Batch batch) {
        writer.write(batch);
        reach(Step.WRITE);
    }

    @Override
    public int write(Batch batch, Envelopes envelopes) {
        int tombstones = writer.write(batch, envelopes);
        if (batch.size() + tombstones > 0) {
            reach(Step.WRITE);
        }
        return tombstones;
    }

    @Override
    public boolean isFull() {
        return writer.isFull();
    }

    @Override
    public List<Staged> flush() {
        reach(Step.FLUSH);
        return writer.flush();
    }

    @Override
    public void close() {
        writer.close();
    }

    // A writer that has thrown stays failed, even when the fault has been healed.
    final void reach(Step step) {
        if (failure != null) {
            throw failure;
        }
        try {
            faults.reach(step);
        } catch (PipelineException e) {
            failure = e;
            throw e;
        }
    }

    private static final class Transactional extends FaultyWriter implements TransactionalWriter {
        private final TransactionalWriter transactions;

        Transactional(TransactionalWriter writer, Faults faults) {
            super(writer, faults);
            this.transactions = writer;
        }

        @Override
        public Map<String, Long> take(long generation, List<SplitRange> ranges) {
            return transactions.take(generation, ranges);
        }

        @Override
        public long commit(List<SplitRange> ranges, Map<String, String> sourceIdentity) {
            reach(Step.BEFORE_COMMIT);
            long bytes = transactions.commit(ranges, sourceIdentity);
            reach(Step.AFTER_COMMIT);
            return bytes;
        }
    }
}
