package dev.tidewater.testkit;

import dev.tidewater.Engine;
import java.util.Set;

class EngineWithoutStreamsTest extends EngineSuite {
    @Override
    protected Engine engine() {
        return new BatchEngine(sink -> sink);
    }

    @Override
    protected Set<Capability> lacks() {
        return Set.of(Capability.STREAMS);
    }
}
