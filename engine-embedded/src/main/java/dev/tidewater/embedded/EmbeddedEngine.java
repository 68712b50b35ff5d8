package dev.tidewater.embedded;

import dev.tidewater.Engine;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.embedded.internal.EmbeddedJob;
import dev.tidewater.embedded.internal.Parallelism;

/**
 * Runs pipelines on threads of this JVM. It is immutable, holds no threads between runs, and may run many pipelines at
 * once.
 *
 * <pre>{@code
 * RunResult done = EmbeddedEngine.create().run(clicks);                  // what is there now
 * try (Job job = EmbeddedEngine.create().start(clicks)) { job.await(); } // until stopped
 * }</pre>
 *
 * <p>A job keeps the JVM alive until it ends.
 */
public final class EmbeddedEngine implements Engine {
    private final Parallelism parallelism;

    private EmbeddedEngine(Parallelism parallelism) {
        this.parallelism = parallelism;
    }

    /** An engine that uses all cores. */
    public static EmbeddedEngine create() {
        return new EmbeddedEngine(Parallelism.ofCores(Runtime.getRuntime().availableProcessors()));
    }

    /** A copy that gives each pipeline at most this many tasks. A task is a thread, with its own reader and files. */
    public EmbeddedEngine parallelism(int tasks) {
        if (tasks < 1) {
            throw new IllegalArgumentException("The parallelism must be at least 1: " + tasks);
        }
        return new EmbeddedEngine(Parallelism.atMost(tasks));
    }

    @Override
    public Job startOnce(Pipeline pipeline) {
        return EmbeddedJob.start(pipeline, true, parallelism);
    }

    @Override
    public Job start(Pipeline pipeline) {
        return EmbeddedJob.start(pipeline, false, parallelism);
    }
}
