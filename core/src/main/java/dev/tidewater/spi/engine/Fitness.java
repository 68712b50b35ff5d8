package dev.tidewater.spi.engine;

import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.Routes;
import dev.tidewater.Source;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.TransactionalSink;

/** Refuses the pairs of source and sink that cannot be run exactly once. */
final class Fitness {
    private Fitness() {}

    static void require(Pipeline pipeline, boolean whatIsThereNow, Discovery found) {
        Source source = pipeline.flow().source();
        if (source instanceof EngineRows && pipeline.sink() instanceof TransactionalSink) {
            throw new PipelineException(source + " cannot be read again by offset, which " + pipeline.sink()
                    + " needs in order to take each row once. Write it to a table, and read that.");
        }
        if (source instanceof EngineRows
                && (pipeline.sink() instanceof Routes || pipeline.deadLetters().isPresent())) {
            throw new PipelineException(source + " cannot be read again by offset, which routes and dead letters need"
                    + " in order to take each row once. Write it to a table, and read that.");
        }
        if (pipeline.sink().isOverwrite() && !whatIsThereNow && (!found.complete() || source instanceof EngineRows)) {
            throw new PipelineException("an overwrite commits once, at the end, and " + source
                    + " has no end. Use run(...) to write what is there now.");
        }
    }
}
