package dev.tidewater.testkit;

import dev.tidewater.Sink;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Behind faults, since nothing else breaks a writer that is in memory. */
class MemorySinkTest extends SinkSuite<Sink> {
    private final Faults faults = Faults.create();
    private final Map<Sink, MemorySink> destinations = new HashMap<>();

    @Override
    protected Sink newSink() {
        MemorySink destination = MemorySink.create();
        Sink sink = wrap(faults.around(destination));
        destinations.put(sink, destination);
        return sink;
    }

    Sink wrap(Sink sink) {
        return sink;
    }

    @Override
    protected boolean exists(Sink sink) {
        return destinations.get(sink).exists();
    }

    @Override
    protected List<String> read(Sink sink) {
        return destinations.get(sink).rows().stream()
                .map(row -> (String) row.values().get(0))
                .toList();
    }

    @Override
    protected Runnable breakWriters(Sink sink) {
        return faults.at(Step.FLUSH).failTransiently()::heal;
    }
}
