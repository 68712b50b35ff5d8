package dev.tidewater.benchmarks;

import static dev.tidewater.benchmarks.Contender.CACHED_CLI;
import static dev.tidewater.benchmarks.Contender.CLI;
import static dev.tidewater.benchmarks.Contender.CONNECT;
import static dev.tidewater.benchmarks.Contender.FETCH;
import static dev.tidewater.benchmarks.Contender.FLINK;
import static dev.tidewater.benchmarks.Contender.LOAD;
import static dev.tidewater.benchmarks.Contender.LOOP;
import static dev.tidewater.benchmarks.Contender.PARALLEL_LOAD;
import static dev.tidewater.benchmarks.Contender.PLAIN;
import static dev.tidewater.benchmarks.Contender.SPARK;
import static dev.tidewater.benchmarks.Contender.TIDEWATER;
import static dev.tidewater.benchmarks.Contender.TIDEWATER_FLINK;
import static dev.tidewater.benchmarks.Contender.TIDEWATER_SPARK;

import dev.tidewater.benchmarks.contender.Job;
import dev.tidewater.benchmarks.data.Shape;
import dev.tidewater.benchmarks.data.Shapes;
import java.util.List;

/**
 * Jobs, and who runs each.
 *
 * @param shapes those that it can run, the default first
 * @param mostMessages caps a shape's default number of messages
 */
record Suite(String name, List<Lineup> lineups, List<Shape> shapes, long mostMessages) {
    /** Fewer than for ingest, since a round has ten runs and three rounds should take under ten minutes. */
    static final long DIRECTIONS_MESSAGES = 2_000_000;

    static final long MEDIUM_MESSAGES = 5_000_000;

    static final List<Suite> ALL = List.of(
            ingesting("ingest", TIDEWATER, LOOP, FLINK, SPARK, CONNECT, FETCH),
            ingesting("engines", TIDEWATER_SPARK, SPARK, TIDEWATER_FLINK, FLINK),
            new Suite(
                    "directions",
                    List.of(
                            new Lineup(Job.CSV_TO_ICEBERG, List.of(TIDEWATER, SPARK)),
                            new Lineup(Job.JSON_TO_ICEBERG, List.of(TIDEWATER, SPARK)),
                            new Lineup(Job.ICEBERG_TO_KAFKA, List.of(TIDEWATER, FLINK, SPARK)),
                            new Lineup(Job.KAFKA_TO_KAFKA, List.of(TIDEWATER, FLINK, SPARK))),
                    Shapes.named("events"),
                    DIRECTIONS_MESSAGES),
            new Suite(
                    "singlestore",
                    List.of(new Lineup(Job.ICEBERG_TO_SINGLESTORE, List.of(TIDEWATER, SPARK, LOAD, PARALLEL_LOAD))),
                    Shapes.named("compact", "narrow"),
                    MEDIUM_MESSAGES),
            new Suite(
                    "formats",
                    List.of(
                            new Lineup(Job.AVRO_TO_ICEBERG, List.of(TIDEWATER, FLINK, SPARK)),
                            new Lineup(Job.PROTOBUF_TO_ICEBERG, List.of(TIDEWATER, LOOP, FLINK)),
                            new Lineup(Job.INFERRED_JSON, List.of(PLAIN, TIDEWATER)),
                            new Lineup(Job.DEAD_LETTERS, List.of(PLAIN, TIDEWATER)),
                            new Lineup(Job.ROUTES, List.of(TIDEWATER))),
                    Shapes.named("events"),
                    MEDIUM_MESSAGES),
            new Suite(
                    "upsert",
                    List.of(new Lineup(Job.UPSERT, List.of(TIDEWATER, FLINK))),
                    Shapes.named("compact", "narrow", "events"),
                    Long.MAX_VALUE),
            ingesting("cli", TIDEWATER, CLI, CACHED_CLI, FLINK));

    /** A job, and contenders that are compared with the first of them. */
    record Lineup(Job job, List<Contender> contenders) {
        /** With those of the chosen contenders that run this job, in the chosen order. */
        Lineup only(List<Contender> chosen) {
            return new Lineup(job, chosen.stream().filter(contenders::contains).toList());
        }

        @Override
        public String toString() {
            return job.toString();
        }
    }

    private static Suite ingesting(String name, Contender... contenders) {
        Lineup lineup = new Lineup(Job.KAFKA_TO_ICEBERG, List.of(contenders));
        return new Suite(name, List.of(lineup), Shapes.all(), Long.MAX_VALUE);
    }

    List<Contender> contenders() {
        return lineups.stream()
                .flatMap(lineup -> lineup.contenders().stream())
                .distinct()
                .toList();
    }

    @Override
    public String toString() {
        return name;
    }
}
