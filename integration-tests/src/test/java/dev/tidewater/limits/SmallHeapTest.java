package dev.tidewater.limits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.iceberg.CatalogConnection;
import dev.tidewater.local.JavaProcess;
import dev.tidewater.local.LocalKafka;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs the cases in one JVM with 256 MB of heap. {@code -Dtidewater.cases=REGEX} picks them by name, slow ones too. */
class SmallHeapTest {
    private static final String CHOICE = System.getProperty("tidewater.cases", "");
    private static final List<Case> CASES = Stream.of(
                    TextFileCases.all(), ParquetCases.all(), MessageCases.all(), DefinitionCases.all())
            .flatMap(List::stream)
            .filter(one -> CHOICE.isEmpty() ? !one.isSlow() : one.name().matches(CHOICE))
            .toList();

    @TestFactory
    Stream<DynamicTest> inputIsLoadedOrRefusedClearly(@TempDir Path root) throws Exception {
        HttpServer registries = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        registries.createContext("/", exchange -> answer(root, exchange));
        registries.start();
        String[] arguments = {
            root.toString(),
            LocalKafka.shared().bootstrapServers(),
            "http://localhost:" + registries.getAddress().getPort()
        };
        try {
            for (int i = 0; i < CASES.size(); i++) {
                Files.createDirectory(site(arguments, i).folder());
                CASES.get(i).input().write(site(arguments, i));
            }
            try (JavaProcess small = JavaProcess.of(Small.class)
                    // The default collector, which has the hardest time with large arrays.
                    .flags("-XX:+UseG1GC", "-XX:TieredStopAtLevel=1")
                    .flags("-Xmx256m", "-XX:ActiveProcessorCount=2", "-Dtidewater.cases=" + CHOICE)
                    .arguments(arguments)
                    .start(root.resolve("small.log"))) {
                small.awaitSuccess(Duration.ofMinutes(5));
                Files.writeString(Path.of("target", "small-heap.log"), small.log());
            }
        } finally {
            registries.stop(0);
        }
        return IntStream.range(0, CASES.size())
                .mapToObj(i -> dynamicTest(CASES.get(i).name(), () -> check(CASES.get(i), site(arguments, i))));
    }

    private static void check(Case expected, Site site) throws IOException {
        String error = Files.readString(site.outcome());
        if (expected.end() == Case.End.REFUSED) {
            assertThat(error)
                    .as(expected.name())
                    .contains(expected.words())
                    .doesNotContain("OutOfMemoryError", "StackOverflowError")
                    .hasSizeLessThan(2000);
        } else {
            assertThat(error).as(expected.name()).isEmpty();
        }
        try (CatalogConnection lake = site.lake().open()) {
            Snapshot last = site.lake().hasTable(site.table())
                    ? lake.table(site.table()).currentSnapshot()
                    : null;
            assertThat(last == null ? "0" : last.summary().get("total-records"))
                    .as(expected.name())
                    .isEqualTo(Long.toString(expected.rows()));
            if (expected.end() == Case.End.SET_ASIDE) {
                List<String> causes = new ArrayList<>();
                try (CloseableIterable<Record> letters = IcebergGenerics.read(lake.table(site.deadLetters()))
                        .select("cause")
                        .build()) {
                    letters.forEach(
                            letter -> causes.add(letter.getField("cause").toString()));
                }
                assertThat(causes)
                        .as(expected.name())
                        .singleElement()
                        .asString()
                        .contains(expected.words());
            }
        }
    }

    private static void answer(Path root, HttpExchange exchange) throws IOException {
        try (exchange) {
            Path answer = root.resolve(exchange.getRequestURI().getPath().split("/")[1])
                    .resolve("answer");
            // On a connection that is kept, this server waits for a delayed acknowledgement in each answer.
            exchange.getResponseHeaders().add("Connection", "close");
            exchange.sendResponseHeaders(200, Files.size(answer));
            Files.copy(answer, exchange.getResponseBody());
        }
    }

    private static Site site(String[] arguments, int number) {
        return new Site(Path.of(arguments[0]), arguments[1], arguments[2], number);
    }

    static final class Small {
        private static long processorMillis() {
            return ProcessHandle.current()
                    .info()
                    .totalCpuDuration()
                    .orElseThrow()
                    .toMillis();
        }

        public static void main(String[] arguments) throws IOException {
            for (int i = 0; i < CASES.size(); i++) {
                Site site = site(arguments, i);
                long start = System.nanoTime();
                long processor = processorMillis();
                String error = "";
                try {
                    EmbeddedEngine.create().run(CASES.get(i).pipeline().apply(site));
                } catch (RuntimeException | VirtualMachineError e) {
                    error = e.toString();
                    e.printStackTrace();
                }
                System.out.printf(
                        "%6d ms, %6d ms of CPU  %s%n",
                        (System.nanoTime() - start) / 1_000_000,
                        processorMillis() - processor,
                        CASES.get(i).name());
                Files.writeString(site.outcome(), error);
            }
        }
    }
}
