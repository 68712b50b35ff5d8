package dev.tidewater.benchmarks.load;

import dev.tidewater.benchmarks.contender.Workload;
import java.io.IOException;

/** Has the server load as many files at a time as there are cores. */
public final class ParallelLoad {
    private ParallelLoad() {}

    /** Takes a {@link Workload}. */
    public static void main(String[] args) throws IOException {
        Workload workload = Workload.fromArguments(args);
        SerialLoad.files(workload).parallelStream().forEach(file -> SerialLoad.load(workload, file));
    }
}
