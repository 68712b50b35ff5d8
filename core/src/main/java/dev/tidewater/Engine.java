package dev.tidewater;

import dev.tidewater.spi.Workers;
import dev.tidewater.spi.engine.EngineProvider;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;

/**
 * Runs pipelines. Every engine checks a pipeline in the same way before data moves, and any engine resumes what another
 * left, because the position lives in the destination.
 */
public interface Engine {
    /**
     * The engine of this name, such as {@code embedded}, {@code spark} or {@code flink}, running in this JVM on its
     * defaults.
     *
     * @throws IllegalArgumentException if its module is not on the class path
     */
    static Engine named(String name) {
        Set<String> found = new TreeSet<>();
        for (EngineProvider provider : ServiceLoader.load(EngineProvider.class)) {
            if (provider.name().equalsIgnoreCase(name)) {
                return provider.create();
            }
            found.add(provider.name());
        }
        throw new IllegalArgumentException("No engine named '" + name + "' is on the class path, which has " + found);
    }

    /**
     * Moves what the source holds now, and returns when all of it is committed.
     *
     * @throws PipelineException if the pipeline cannot start or finish; what was committed stays
     */
    default RunResult run(Pipeline pipeline) {
        try (Job job = startOnce(pipeline)) {
            return job.await();
        }
    }

    /**
     * Begins what {@link #run} does, and returns its job, which can be watched, or closed early.
     *
     * @throws PipelineException if the pipeline cannot start
     */
    Job startOnce(Pipeline pipeline);

    /**
     * Starts a stream that runs until it is closed, fails, or reaches the end of a source that has one. A run of the
     * same name that is still alive is taken over.
     *
     * @throws PipelineException if the pipeline cannot start
     */
    Job start(Pipeline pipeline);

    /** Where this engine does a connector's heavy work, such as a compaction. */
    default Workers workers() {
        return Workers.HERE;
    }
}
