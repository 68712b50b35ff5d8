package dev.tidewater.benchmarks;

import dev.tidewater.local.JavaProcess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A program that takes a {@link dev.tidewater.benchmarks.contender.Workload}.
 *
 * @param module its folder under {@code benchmarks/contenders}, whose build lists its class path
 */
record Contender(String name, String module, String mainClass, Output output) {
    static final Contender TIDEWATER = new Contender("tidewater", "tidewater", "EmbeddedJobs", Output.OWN_TABLE);
    static final Contender TIDEWATER_FLINK =
            new Contender("tidewater-flink", "tidewater-flink", "FlinkEngineIngest", Output.OWN_TABLE);
    static final Contender TIDEWATER_SPARK =
            new Contender("tidewater-spark", "tidewater-spark", "SparkEngineIngest", Output.OWN_TABLE);
    static final Contender FLINK = new Contender("flink", "flink", "FlinkJobs", Output.GIVEN_TABLE);
    static final Contender SPARK = new Contender("spark", "spark", "SparkJobs", Output.GIVEN_TABLE);
    static final Contender CONNECT = new Contender("connect", "connect", "ConnectIngest", Output.GIVEN_TABLE);
    static final Contender LOOP = new Contender("loop", "consumer", "LoopIngest", Output.GIVEN_TABLE);
    static final Contender FETCH = new Contender("fetch", "consumer", "FetchOnly", Output.NONE);

    /** What it does for a job that ends in a table. A topic is always created before the clock starts. */
    enum Output {
        /** Creates its table, with its own defaults, on the clock. */
        OWN_TABLE,
        /** Writes to a table that is created before the clock starts. */
        GIVEN_TABLE,
        NONE
    }

    JavaProcess.Command command(Path benchmarksHome) throws IOException {
        Path target = benchmarksHome.resolve(Path.of("contenders", module, "target"));
        String classPath = target.resolve("classes")
                + File.pathSeparator
                + Files.readString(target.resolve("classpath.txt")).strip();
        return JavaProcess.of("dev.tidewater.benchmarks." + module.replace("-", "") + "." + mainClass, classPath);
    }

    @Override
    public String toString() {
        return name;
    }
}
