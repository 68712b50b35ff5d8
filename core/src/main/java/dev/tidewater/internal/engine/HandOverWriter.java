package dev.tidewater.internal.engine;

import dev.tidewater.column.Batch;
import dev.tidewater.spi.Envelopes;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.Staged;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Stands in for the sink of a flow whose rows go to an engine's own operators. It stages nothing. */
public record HandOverWriter(BiConsumer<Batch, @Nullable Envelopes> rows) implements SinkWriter {
    @Override
    public void write(Batch batch) {
        rows.accept(batch, null);
    }

    @Override
    public int write(Batch batch, Envelopes envelopes) {
        if (batch.size() > 0) {
            rows.accept(batch, envelopes);
        }
        return 0;
    }

    @Override
    public boolean isFull() {
        return false;
    }

    @Override
    public List<Staged> flush() {
        return List.of();
    }

    @Override
    public void close() {}
}
