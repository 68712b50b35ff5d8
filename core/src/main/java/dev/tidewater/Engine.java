package dev.tidewater;

/**
 * Runs pipelines. Every engine checks a pipeline in the same way before data moves, and any engine resumes what another
 * left, because the position lives in the destination.
 */
public interface Engine {
    /**
     * Moves what the source holds now, and returns when all of it is committed.
     *
     * @throws PipelineException if the pipeline cannot start or finish; what was committed stays
     */
    RunResult run(Pipeline pipeline);

    /**
     * Starts a stream that runs until it is closed, fails, or reaches the end of a source that has one. A run of the
     * same name that is still alive is taken over.
     *
     * @throws PipelineException if the pipeline cannot start
     */
    Job start(Pipeline pipeline);
}
