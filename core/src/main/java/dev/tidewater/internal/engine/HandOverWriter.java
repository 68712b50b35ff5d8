package dev.tidewater.internal.engine;

import dev.tidewater.column.Batch;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.Staged;
import java.util.List;
import java.util.function.Consumer;

/** Stands in for the sink of a flow whose rows go to an engine's own operators. It stages nothing. */
public record HandOverWriter(Consumer<Batch> rows) implements SinkWriter {
    @Override
    public void write(Batch batch) {
        rows.accept(batch);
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
