package dev.tidewater.benchmarks;

import static dev.tidewater.benchmarks.Contender.CACHED_CLI;
import static dev.tidewater.benchmarks.Contender.CLI;
import static dev.tidewater.benchmarks.Contender.CONNECT;
import static dev.tidewater.benchmarks.Contender.FETCH;
import static dev.tidewater.benchmarks.Contender.FLINK;
import static dev.tidewater.benchmarks.Contender.LOAD;
import static dev.tidewater.benchmarks.Contender.LOOP;
import static dev.tidewater.benchmarks.Contender.PARALLEL_LOAD;
import static dev.tidewater.benchmarks.Contender.SPARK;
import static dev.tidewater.benchmarks.Contender.TIDEWATER;
import static dev.tidewater.benchmarks.Contender.TIDEWATER_FLINK;
import static dev.tidewater.benchmarks.Contender.TIDEWATER_SPARK;
import static dev.tidewater.benchmarks.Race.NO_TARGET;

import dev.tidewater.benchmarks.Race.Goal;
import dev.tidewater.benchmarks.Race.Kind;
import dev.tidewater.benchmarks.contender.Job;
import dev.tidewater.benchmarks.contender.Steps;
import dev.tidewater.benchmarks.data.Shapes;
import java.util.ArrayList;
import java.util.List;

/** Every race. Each varies one thing of the main job, and is sized so that a peer takes about twenty seconds. */
final class Races {
    /** The group that {@code all} leaves out. */
    static final String LONG = "long";

    /** How many times as fast as the fastest engine Tidewater should be, on any work but the main job. */
    private static final double TARGET = 3;

    private static final int FEWEST_MESSAGES = 1000;

    private final List<Race> races = new ArrayList<>();
    private final double scale;
    private final Work main;
    private final Work medium;
    private final Work small = Work.of(Shapes.named("events"), FEWEST_MESSAGES);
    private String group = "";

    private Races(double scale) {
        this.scale = scale;
        this.main = work("events", 10_000_000);
        this.medium = work("events", 5_000_000);
    }

    /** The races, with their sizes multiplied by {@code scale}. The main job is the first. */
    static List<Race> all(double scale) {
        Races list = new Races(scale);
        list.mainJob();
        list.interfaces();
        list.sizes();
        list.transforms();
        list.shapes();
        list.formats();
        list.sources();
        list.sinks();
        list.storage();
        list.longOnes();
        return List.copyOf(list.races);
    }

    private void mainJob() {
        group = "main";
        add(
                "main",
                main,
                faster(5, main.by(FLINK)).orOnRequest(SPARK, CONNECT),
                faster(3, main.by(LOOP)),
                longer(1.6, main.by(FETCH)));
    }

    private void interfaces() {
        group = "interfaces";
        add("cli", main.by(CLI), engines(main));
        add("on-flink", main.by(TIDEWATER_FLINK), faster(TARGET, main.by(FLINK)));
        add("on-spark", main.by(TIDEWATER_SPARK), faster(TARGET, main.by(SPARK)));
    }

    private void sizes() {
        group = "sizes";
        add("small", small, engines(small), faster(NO_TARGET, small.by(LOOP)));
        add("small-cli", small.by(CLI), engines(small));
        add("small-cached-cli", small.by(CACHED_CLI), engines(small));
        add("small-on-flink", small.by(TIDEWATER_FLINK), faster(NO_TARGET, small.by(FLINK)));
        add("small-on-spark", small.by(TIDEWATER_SPARK), faster(NO_TARGET, small.by(SPARK)));
        Work tenth = Work.of(main.shape(), main.messages() / 10);
        add("tenfold", main.inHeap("512m"), longer(10.5, tenth.inHeap("512m").by(TIDEWATER)));
    }

    private void transforms() {
        group = "transforms";
        Work week = work("events", 4_000_000).overAWeek();
        againstEngines("filter", week.with(Steps.FILTER));
        againstEngines("computed", week.with(Steps.COMPUTE));
        againstEngines("days", week.into(Partitioning.DAYS));
        againstEngines("events+steps", withSteps(week));
        add("lambda", main.with(Steps.LAMBDA), longer(1.5, main.by(TIDEWATER)));
        againstEngines("buckets-30", week.into(Partitioning.BUCKETS_30));
        // With a thousand open files, the peers would spend much of their time collecting a smaller heap.
        againstEngines(
                "buckets-1000",
                work("events", 2_000_000).into(Partitioning.BUCKETS_1000).inHeap("12g"));
    }

    private void shapes() {
        group = "shapes";
        // A time would make these messages longer than their 50 bytes, so only the race that needs one has it.
        Work narrow = work("narrow", 15_000_000);
        againstEngines("narrow", narrow);
        againstEngines("narrow+steps", withSteps(work("narrow", 8_000_000).overAWeek()));
        shape("thirty", 2_000_000);
        shape("wide", 200_000);
        shape("nested", 3_000_000);
        shape("shuffled", 4_000_000);
        shape("escapes", 3_000_000);
        shape("large", 75_000);
        group = "new-shapes";
        shape("pretty", 3_000_000);
        shape("ledger", 3_000_000);
        shape("logs", 4_000_000);
        shape("vectors", 400_000);
    }

    private void formats() {
        group = "formats";
        Work avro = medium.as(Job.AVRO_TO_ICEBERG);
        againstEngines("avro", avro);
        add("registry", medium.as(Job.REGISTRY_TO_ICEBERG), longer(NO_TARGET, avro.by(TIDEWATER)));
        Work protobuf = medium.as(Job.PROTOBUF_TO_ICEBERG);
        add(
                "protobuf",
                protobuf,
                faster(TARGET, protobuf.by(FLINK)),
                new Goal(Kind.FASTER, NO_TARGET, List.of(), List.of(protobuf.by(LOOP))));
        add("debezium", upsert().as(Job.DEBEZIUM), longer(NO_TARGET, upsert().by(TIDEWATER)));
        add("inferred-json", medium.as(Job.INFERRED_JSON), longer(NO_TARGET, medium.by(TIDEWATER)));
        add("dead-letters", medium.as(Job.DEAD_LETTERS), longer(NO_TARGET, medium.by(TIDEWATER)));
    }

    private void sources() {
        group = "sources";
        Work events = work("events", 3_000_000);
        againstSpark("csv-files", events.as(Job.CSV_TO_ICEBERG));
        againstEngines("json-files", events.as(Job.JSON_TO_ICEBERG));
        againstSpark("parquet-files", events.as(Job.PARQUET_TO_ICEBERG));
        againstSpark("from-singlestore", work("narrow", 2_000_000).as(Job.SINGLESTORE_TO_ICEBERG));
    }

    private void sinks() {
        group = "sinks";
        Work events = work("events", 2_000_000);
        add("upsert", upsert(), faster(TARGET, upsert().by(FLINK)));
        add("routes", medium.as(Job.ROUTES).inHeap("1g"), longer(NO_TARGET, medium.by(TIDEWATER)));
        Work export = events.as(Job.ICEBERG_TO_KAFKA);
        add("iceberg-to-kafka", export, faster(TARGET, export.by(SPARK)).orOnRequest(FLINK));
        againstEngines("text-to-kafka", medium.as(Job.KAFKA_TO_KAFKA));
        againstSpark("to-files", events.as(Job.KAFKA_TO_FILES));
        Work load = work("compact", 2_000_000).as(Job.ICEBERG_TO_SINGLESTORE);
        add(
                "to-singlestore",
                load,
                faster(TARGET, load.by(SPARK)),
                longer(NO_TARGET, load.as(Job.FILES_TO_SINGLESTORE).by(LOAD)).orOnRequest(PARALLEL_LOAD));
    }

    private void storage() {
        group = "storage";
        againstEngines("rest-s3", medium.toS3());
    }

    private void longOnes() {
        group = LONG;
        add("upsert-large", work("narrow", 25_000_000).upserting(0.8).inHeap("1g"));
    }

    private Work upsert() {
        return work("compact", 3_000_000).upserting(0.2);
    }

    private Work work(String shape, long messages) {
        return Work.of(Shapes.named(shape), Math.max(FEWEST_MESSAGES, Math.round(messages * scale)));
    }

    private static Work withSteps(Work week) {
        return week.with(Steps.FILTER_COMPUTE).into(Partitioning.DAYS);
    }

    /** Two races over one topic: plain, and with a filter, a computed column and a partition for each day. */
    private void shape(String name, long messages) {
        Work week = work(name, messages).overAWeek();
        againstEngines(name, week);
        againstEngines(name + "+steps", withSteps(week));
    }

    private void againstEngines(String name, Work work) {
        add(name, work, engines(work));
    }

    /** For work that the connectors on Flink's class path cannot do. */
    private void againstSpark(String name, Work work) {
        add(name, work, faster(TARGET, work.by(SPARK)));
    }

    private static Goal engines(Work work) {
        return faster(TARGET, work.by(FLINK)).orOnRequest(SPARK);
    }

    private static Goal faster(double times, Entry rival) {
        return new Goal(Kind.FASTER, times, List.of(rival), List.of());
    }

    private static Goal longer(double times, Entry rival) {
        return new Goal(Kind.LONGER, times, List.of(rival), List.of());
    }

    private void add(String name, Work work, Goal... goals) {
        add(name, work.by(TIDEWATER), goals);
    }

    private void add(String name, Entry ours, Goal... goals) {
        races.add(new Race(group, name, ours, List.of(goals)));
    }
}
