package dev.tidewater.endtoend;

import static dev.tidewater.endtoend.StreamProcess.DEADLINE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Catalog;
import dev.tidewater.Pipeline;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.local.JavaProcess;
import dev.tidewater.local.LocalRestCatalog;
import dev.tidewater.local.LocalS3;
import dev.tidewater.testkit.MemorySink;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.testkit.Row;
import dev.tidewater.value.Schemas;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A catalog under Polaris's rules, with the AWS bundle beside each engine's own copy of Iceberg. */
class PolarisOnEnginesTest {
    private static final String BUNDLE = "iceberg-aws-bundle";
    private static final Duration KEY_LIFETIME = Duration.ofSeconds(6);

    private static LocalS3 s3;
    private static LocalRestCatalog rest;
    private static Catalog lake;

    @TempDir
    Path scratch;

    @BeforeAll
    static void fillTheSource() {
        s3 = LocalS3.start();
        rest = LocalRestCatalog.startLikePolaris(s3);
        lake = PolarisCopy.lake(rest.uri());
        MemorySource words = MemorySource.of(Schemas.parse("word string"));
        words.append("a", "tide");
        EmbeddedEngine.create().run(Pipeline.named("fill").read(words).write(lake.table(PolarisCopy.FROM)));
    }

    @AfterAll
    static void stopServers() {
        rest.close();
        s3.close();
    }

    @ParameterizedTest
    @EnumSource(names = {"SPARK", "FLINK"})
    void aRunOutlivesItsTokenAndKeysAndShowsNoSecret(EngineJvm engine) throws Exception {
        rest.polaris().keyLifetime(KEY_LIFETIME);
        Path gate = scratch.resolve("gate");
        // Spark draws its pages from these events. Flink logs the names that its pages show.
        Path events = Files.createDirectory(scratch.resolve("events"));
        String bundle = entries(System.getProperty("java.class.path"))
                .filter(entry -> entry.contains(BUNDLE))
                .findAny()
                .orElseThrow();
        try (JavaProcess job = engine.command(
                        PolarisCopy.class, scratch, classPath -> withoutBundle(classPath) + File.pathSeparator + bundle)
                .flags("-Dorg.slf4j.simpleLogger.defaultLogLevel=info")
                .flags("-Dspark.eventLog.enabled=true", "-Dspark.eventLog.dir=" + events)
                .arguments(engine.toString(), rest.uri(), gate.toString())
                .start(scratch.resolve("job.log"))) {
            job.awaitUntil(() -> job.log().contains(PolarisCopy.WAITING), DEADLINE);
            rest.polaris().keyLifetime(Duration.ofHours(1)).lapseTokens();
            Thread.sleep(KEY_LIFETIME.toMillis());
            Files.createFile(gate);
            job.awaitSuccess(DEADLINE);

            String shown = job.log()
                    + contentsOf(events)
                    + lake.describeTable("db." + engine).properties();
            assertThat(shown)
                    .contains("The catalog refused a token", "replacing all rows")
                    .contains(engine == EngineJvm.SPARK ? "SparkListenerJobStart" : "switched from")
                    .doesNotContain(rest.polaris().secrets());
        }
        MemorySink copied = MemorySink.create();
        EmbeddedEngine.create()
                .run(Pipeline.named("check").read(lake.table("db." + engine)).write(copied));
        assertThat(copied.rows()).map(Row::values).containsExactly(List.of("tide"));
    }

    @Test
    void aMissingBundleIsNamed() {
        try (JavaProcess job = EngineJvm.EMBEDDED
                .command(PolarisCopy.class, scratch, PolarisOnEnginesTest::withoutBundle)
                .arguments("embedded", rest.uri(), scratch.toString())
                .start(scratch.resolve("job.log"))) {
            assertThat(job.await(DEADLINE)).isNotZero();
            assertThat(job.log()).contains("needs the AWS SDK. Add org.apache.iceberg:iceberg-aws-bundle");
        }
    }

    private static String withoutBundle(String classPath) {
        return entries(classPath).filter(entry -> !entry.contains(BUNDLE)).collect(joining(File.pathSeparator));
    }

    private static Stream<String> entries(String classPath) {
        return Stream.of(classPath.split(File.pathSeparator));
    }

    private static String contentsOf(Path directory) throws IOException {
        StringBuilder contents = new StringBuilder();
        try (Stream<Path> files = Files.list(directory)) {
            for (Path file :
                    files.filter(path -> !path.toString().endsWith(".crc")).toList()) {
                contents.append(Files.readString(file));
            }
        }
        return contents.toString();
    }
}
