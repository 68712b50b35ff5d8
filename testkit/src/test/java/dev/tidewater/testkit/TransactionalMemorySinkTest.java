package dev.tidewater.testkit;

import dev.tidewater.spi.TransactionalSink;
import java.util.List;

class TransactionalMemorySinkTest extends TransactionalSinkSuite<TransactionalSink> {
    private final MemorySink destination = MemorySink.create();

    @Override
    protected TransactionalSink newSink() {
        return destination.transactional();
    }

    @Override
    protected boolean exists(TransactionalSink sink) {
        return destination.exists();
    }

    @Override
    protected List<String> read(TransactionalSink sink) {
        return destination.rows().stream()
                .map(row -> (String) row.values().get(0))
                .toList();
    }
}
