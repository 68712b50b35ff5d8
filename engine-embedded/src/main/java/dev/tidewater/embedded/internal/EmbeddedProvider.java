package dev.tidewater.embedded.internal;

import dev.tidewater.Engine;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.spi.engine.EngineProvider;

/** Offers this engine by name. */
public final class EmbeddedProvider implements EngineProvider {
    @Override
    public String name() {
        return "embedded";
    }

    @Override
    public Engine create() {
        return EmbeddedEngine.create();
    }
}
