package dev.tidewater.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tidewater.benchmarks.contender.Job;
import dev.tidewater.benchmarks.data.Changes;
import dev.tidewater.benchmarks.data.Checksum;
import dev.tidewater.benchmarks.data.Messages;
import dev.tidewater.benchmarks.data.QuickSum;
import dev.tidewater.benchmarks.data.Shapes;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HarnessTest {
    @ParameterizedTest
    @CsvSource({"events, 12, 355", "narrow, 3, 50", "large, 5, 20000"})
    void shapesHaveTheirStatedSizes(String name, int columns, double bytes) {
        var shape = Options.parse(List.of("ingest", "--shape", name)).shape();
        Messages messages = new Messages(shape, 0);

        assertThat(shape.schema().columns()).hasSize(columns);
        assertThat(Stream.generate(messages::next)
                        .limit(2000)
                        .mapToInt(message -> message.length)
                        .average()
                        .orElseThrow())
                .isCloseTo(bytes, withinPercentage(2));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            digest                   | Unknown suite 'digest'
            ingest --only loop,storm | Unknown contender 'storm'
            ingest --rounds 0        | --rounds takes a number
            ingest --heap            | --heap needs a value
            ingest --fast            | Unknown option --fast
            upsert --keys 20000000   | --keys takes a number from 4 to that of --messages
            upsert --table-partitions 30 | --table-partitions does not apply
            directions --jobs xml    | Unknown job 'xml'
            directions --shape wide  | Unknown shape 'wide'
            directions --jobs csv-to-iceberg --only flink | None of [flink] runs any of [csv-to-iceberg]
            """)
    void namesAMistakeOnTheCommandLine(String line, String message) {
        assertThatThrownBy(() -> Options.parse(List.of(line.split(" ")))).hasMessageContaining(message);
    }

    @Test
    void keepsTheChosenContendersOfTheChosenJobs() {
        Options options = Options.parse(
                List.of("directions", "--only", "spark,flink", "--jobs", "kafka-to-kafka,csv-to-iceberg"));

        assertThat(options.lineups())
                .containsExactly(
                        new Suite.Lineup(Job.KAFKA_TO_KAFKA, List.of(Contender.SPARK, Contender.FLINK)),
                        new Suite.Lineup(Job.CSV_TO_ICEBERG, List.of(Contender.SPARK)));
    }

    @Test
    void givesRoutesASmallHeapUnlessOneIsChosen() {
        assertThat(Options.parse(List.of("formats")).jvmFlags(Job.ROUTES)).contains("-Xmx1g");
        assertThat(Options.parse(List.of("formats")).jvmFlags(Job.DEAD_LETTERS)).contains("-Xmx4g");
        assertThat(Options.parse(List.of("formats", "--heap", "2g")).jvmFlags(Job.ROUTES))
                .contains("-Xmx2g");
    }

    @ParameterizedTest
    @CsvSource({"1000, 200", "1000, 777", "1000, 1000", "7, 1"})
    void changesReachEveryKeyAndSumItsLastRow(int count, int keys) {
        Changes changes = new Changes(Shapes.named("narrow").get(0), 1, 4, count, keys);
        Map<Double, List<Double>> latest = new HashMap<>();
        for (int i = 0; i < count; i++) {
            List<Double> row = Pattern.compile(":([-0-9.]+)")
                    .matcher(new String(changes.next(), UTF_8))
                    .results()
                    .map(number -> Double.valueOf(number.group(1)))
                    .toList();
            latest.put(row.get(0), row);
        }
        long sum = latest.values().stream()
                .map(row -> List.<Object>of(row.get(0).longValue(), row.get(1).intValue(), row.get(2)))
                .mapToLong(row -> QuickSum.hash(row.size(), row::get))
                .sum();

        assertThat(latest).hasSize(keys);
        assertThat(changes.checksum()).isEqualTo(new Checksum(keys, sum));
    }

    @Test
    void reportsMediansAndTheirRatiosToTheFirstContender() {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        Report report = new Report(new PrintStream(printed, true, UTF_8));
        for (double wall : new double[] {9, 1, 2}) {
            report.add("first", new Cost(wall, 4, 100_000_000), 5_000_000);
            report.add("second", new Cost(wall * 3, 2, 200_000_000), 6_000_000);
        }
        report.printMedians();

        assertThat(printed.toString(UTF_8))
                .containsPattern("first +2.00 +4.00 +100 +5.0 +1.00x +1.00x")
                .containsPattern("second +6.00 +2.00 +200 +6.0 +3.00x +0.50x");
    }

    @Test
    void comparesEachEngineWithTidewaterOnIt() {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        Report report = new Report(new PrintStream(printed, true, UTF_8));
        report.add("tidewater-spark", new Cost(2, 2, 0), 0);
        report.add("spark", new Cost(6, 8, 0), 0);
        report.add("tidewater-flink", new Cost(4, 2, 0), 0);
        report.add("flink", new Cost(10, 3, 0), 0);
        report.printMedians();

        assertThat(printed.toString(UTF_8))
                .contains("spark / tidewater-spark: 3.00x wall, 4.00x CPU")
                .contains("flink / tidewater-flink: 2.50x wall, 1.50x CPU");
    }
}
