package dev.tidewater.campaign;

import dev.tidewater.Engine;
import dev.tidewater.Flow;
import dev.tidewater.Format;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.Routes;
import dev.tidewater.RunResult;
import dev.tidewater.Sink;
import dev.tidewater.campaign.Target.Trait;
import dev.tidewater.files.FileSet;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.iceberg.IcebergTable;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.singlestore.SingleStore;
import dev.tidewater.text.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The pipeline under test, and a program that runs it until it is killed. It uses no test library, so any engine's JVM
 * can load it.
 *
 * @param name of the source's topic, and of the namespace or database
 * @param location of the destination: a directory, a URL or a topic
 * @param properties of the catalog, or of S3
 */
record CampaignStream(Target target, String broker, String name, String location, Map<String, String> properties) {
    static final String TABLE = "orders";
    static final String DEAD_LETTERS = "dead";
    static final Duration COMMIT_INTERVAL = Duration.ofMillis(250);

    // How the lines start that the supervisor reads.
    static final String STARTING = "campaign: starting";
    static final String COMMITTED = "campaign: committed up to message ";
    static final String ENDED = "campaign: ended with ";

    private static final String COLUMNS =
            "id long, type string, serial long, amount double, paid boolean, placed timestamptz, note string";

    /** Takes the engine, whether to sabotage the pipeline, and then this record's parts, each property as key=value. */
    public static void main(String[] args) {
        Map<String, String> properties = new HashMap<>();
        Stream.of(args).skip(6).map(pair -> pair.split("=", 2)).forEach(pair -> properties.put(pair[0], pair[1]));
        CampaignStream stream = new CampaignStream(Target.valueOf(args[2]), args[3], args[4], args[5], properties);
        try {
            Pipeline pipeline = stream.pipeline(Boolean.parseBoolean(args[1]));
            Engine engine = Engine.named(args[0]);
            System.out.println(STARTING);
            watch(engine.start(pipeline));
        } catch (PipelineException e) {
            e.printStackTrace();
            System.out.println(ENDED + e.getMessage());
        }
        System.exit(1);
    }

    private static void watch(Job job) {
        long commits = 0;
        while (job.await(Duration.ofMillis(25)).isEmpty()) {
            RunResult progress = job.progress();
            if (progress.commits() != commits) {
                commits = progress.commits();
                System.out.println(
                        COMMITTED + progress.positions().values().stream().reduce(0L, Long::sum));
            }
        }
    }

    CampaignStream at(String otherLocation, Map<String, String> otherProperties) {
        return new CampaignStream(target, broker, name, otherLocation, otherProperties);
    }

    /** What {@link #main} takes after its first two arguments. */
    List<String> arguments() {
        return Stream.concat(
                        Stream.of(target.name(), broker, name, location),
                        properties.entrySet().stream().map(entry -> entry.getKey() + "=" + entry.getValue()))
                .toList();
    }

    IcebergCatalog lake() {
        return target.has(Trait.REST) ? IcebergCatalog.of("lake", properties) : IcebergCatalog.local(Path.of(location));
    }

    private Pipeline pipeline(boolean sabotage) {
        Format format = target.has(Trait.INFERRED)
                ? Json.inferred()
                : Json.of(COLUMNS + (target == Target.UPSERT ? ", _change string" : ""));
        Flow flow = Pipeline.named("campaign").read(kafka().topic(name).format(format));
        Pipeline pipeline = sabotage ? Sabotage.of(flow, sink()) : flow.write(sink());
        if (target == Target.ROUTES) {
            pipeline = pipeline.deadLetters(lake().table(name + "." + DEAD_LETTERS));
        }
        return pipeline.commitEvery(COMMIT_INTERVAL);
    }

    private Sink sink() {
        String table = name + "." + TABLE;
        return switch (target) {
            case ROUTES -> Routes.byField(lake(), "type", name + ".{value}");
            case APPEND, LOCAL_APPEND -> oftenMaintained(lake().table(table));
            case UPSERT -> oftenMaintained(lake().table(table)).upsert("id");
            case FILES, S3_FILES -> {
                FileSet files = FileSet.at(location).format(Json.allColumns());
                for (Map.Entry<String, String> property : properties.entrySet()) {
                    files = files.property(property.getKey(), property.getValue());
                }
                yield files;
            }
            case SINGLESTORE -> SingleStore.at(location).table(table);
            case KAFKA -> kafka().topic(location).format(Json.allColumns());
        };
    }

    // On a busy machine, a new JVM can take longer than the default to load the client.
    private Kafka kafka() {
        return Kafka.at(broker).property("default.api.timeout.ms", "60000");
    }

    private static IcebergTable oftenMaintained(IcebergTable table) {
        return table.property("tidewater.maintenance.interval-ms", "3000");
    }
}
