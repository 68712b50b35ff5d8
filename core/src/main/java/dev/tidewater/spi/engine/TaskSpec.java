package dev.tidewater.spi.engine;

import dev.tidewater.Flow;
import dev.tidewater.spi.SinkWriter;
import java.io.Serializable;

/** All that a {@link Task} needs, besides its ranges. It holds for one generation. */
public record TaskSpec(Flow flow, SinkWriter.Factory writers, long generation) implements Serializable {}
