package dev.tidewater.clusters;

import java.util.List;

/** A running cluster on loopback, with two worker processes. */
interface Cluster extends AutoCloseable {
    /** Starts the engine's own submit command, which runs {@link MainJob#run} with these arguments and stays attached. */
    Program submit(List<String> arguments);

    /** Ends, as {@code kill -9} does, a worker that has a part of the job. */
    void killWorker();

    @Override
    void close();
}
