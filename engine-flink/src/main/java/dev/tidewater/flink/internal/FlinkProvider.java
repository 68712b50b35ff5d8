package dev.tidewater.flink.internal;

import dev.tidewater.Engine;
import dev.tidewater.flink.FlinkEngine;
import dev.tidewater.spi.engine.EngineProvider;

/** Offers this engine by name. */
public final class FlinkProvider implements EngineProvider {
    @Override
    public String name() {
        return "flink";
    }

    @Override
    public Engine create() {
        return FlinkEngine.local();
    }
}
