package dev.tidewater.spi.engine;

import dev.tidewater.Engine;

/** Lets {@link Engine#named} find an engine, through {@link java.util.ServiceLoader}. */
public interface EngineProvider {
    /** The engine's name, in lower case. */
    String name();

    /** The engine on its defaults. */
    Engine create();
}
