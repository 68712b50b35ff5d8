package dev.tidewater.benchmarks;

import dev.tidewater.benchmarks.contender.Workload;
import dev.tidewater.local.JavaProcess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * A program that takes a {@link Workload}.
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
    static final Contender SCAN = new Contender("scan", "consumer", "FullScan", Output.NONE);
    static final Contender CLI = new Contender("cli", "cli", "dev.tidewater.cli.Main", Output.OWN_TABLE);

    /** The command line as its launcher starts it: the first run saves its classes, and later ones map them. */
    static final Contender CACHED_CLI = new Contender("cached-cli", "cli", CLI.mainClass, Output.OWN_TABLE);

    /** The server loading ready-made files, on one connection. */
    static final Contender LOAD = new Contender("load", "load", "SerialLoad", Output.GIVEN_TABLE);

    /** The same, on a connection for each core. */
    static final Contender PARALLEL_LOAD = new Contender("parallel-load", "load", "ParallelLoad", Output.GIVEN_TABLE);

    /** What it does for a job that ends in a table. A topic, or a table in SingleStore, is always created before the clock starts. */
    enum Output {
        /** Creates its table, with its own defaults, on the clock. */
        OWN_TABLE,
        /** Writes to a table that is created before the clock starts. */
        GIVEN_TABLE,
        NONE
    }

    /** Whether it is Tidewater, through any interface. */
    boolean isOurs() {
        return output == Output.OWN_TABLE;
    }

    /** Where {@link #CACHED_CLI} keeps its classes. */
    static Path classArchive(Path benchmarksHome) {
        return benchmarksHome.resolve("target/scratch/cli.jsa");
    }

    JavaProcess.Command command(Path benchmarksHome, Workload workload) throws IOException {
        Path target = benchmarksHome.resolve(Path.of("contenders", module, "target"));
        String libraries = Files.readString(target.resolve("classpath.txt")).strip();
        if (module.equals(CLI.module)) {
            JavaProcess.Command cli = JavaProcess.of(mainClass, libraries)
                    .arguments("run", PipelineFile.write(workload).toString(), "--once");
            Path archive = classArchive(benchmarksHome);
            String use = Files.exists(archive) ? "-XX:SharedArchiveFile=" : "-XX:ArchiveClassesAtExit=";
            return equals(CACHED_CLI) ? cli.flags(use + archive) : cli;
        }
        String classPath = target.resolve("classes") + File.pathSeparator + libraries;
        if (Workload.hasRestCatalog(workload.directory())) {
            classPath += File.pathSeparator + awsBundle();
        }
        return JavaProcess.of("dev.tidewater.benchmarks." + module.replace("-", "") + "." + mainClass, classPath)
                .arguments(workload.toArguments());
    }

    /** Only a run on S3 gets it, as only a user of S3 would add it. */
    private static String awsBundle() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> entry.contains("iceberg-aws-bundle"))
                .findAny()
                .orElseThrow();
    }

    @Override
    public String toString() {
        return name;
    }
}
