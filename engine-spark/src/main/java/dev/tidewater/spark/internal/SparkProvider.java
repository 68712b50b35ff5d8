package dev.tidewater.spark.internal;

import dev.tidewater.Engine;
import dev.tidewater.spark.SparkEngine;
import dev.tidewater.spi.engine.EngineProvider;

/** Offers this engine by name. */
public final class SparkProvider implements EngineProvider {
    @Override
    public String name() {
        return "spark";
    }

    @Override
    public Engine create() {
        return SparkEngine.local();
    }
}
