package dev.tidewater.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tidewater.benchmarks.data.Changes;
import dev.tidewater.benchmarks.data.Checksum;
import dev.tidewater.benchmarks.data.Messages;
import dev.tidewater.benchmarks.data.QuickSum;
import dev.tidewater.benchmarks.data.Shapes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HarnessTest {
    @ParameterizedTest
    @CsvSource({"events, 12, 355", "narrow, 3, 50", "large, 5, 20000"})
    void shapesHaveTheirStatedSizes(String name, int columns, double bytes) {
        var shape = Shapes.named(name);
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
            digest                 | Unknown race 'digest'
            all --only loop,storm  | Unknown contender 'storm'
            all --rounds 0         | --rounds takes a number
            all --scale -1         | --scale takes a number
            all --data             | --data needs a value
            all --fast             | Unknown option --fast
            csv-files --only flink | Nothing is left to run of csv-files
            """)
    void namesAMistakeOnTheCommandLine(String line, String message) {
        assertThatThrownBy(() -> Options.parse(List.of(line.split(" ")))).hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            main                                      | [tidewater, flink, loop, fetch]
            main --peers spark,connect                | [tidewater, spark, connect]
            interfaces --skip cli --only tidewater    | [tidewater-flink, tidewater-spark]
            rank wide,csv-files --only spark          | [spark, spark]
            """)
    void runsTheChosenContendersOfTheChosenRaces(String line, String contenders) {
        Options options = Options.parse(List.of(line.split(" ")));

        assertThat(options.races().stream()
                        .flatMap(race -> options.entriesOf(race).stream())
                        .map(Entry::contender)
                        .toList())
                .hasToString(contenders);
    }

    @Test
    void everyRaceHasItsOwnNameAndWork() {
        assertThat(Races.all(1)).extracting(Race::name).doesNotHaveDuplicates();
        assertThat(Races.all(1)).extracting(race -> race.ours().key()).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource({"1000, 200", "1000, 777", "1000, 1000", "7, 1"})
    void changesReachEveryKeyAndSumItsLastRow(int count, int keys) {
        Changes changes = new Changes(Shapes.named("narrow"), 1, 4, count, keys);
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
    void ranksTheLatestMediansAgainstTheFastestStoredPeer(@TempDir Path directory) throws Exception {
        Options options = Options.parse(List.of("main,wide,lambda"));
        Work main = options.main().ours().work();
        Work lambda = options.races().get(1).ours().work();
        Work wide = options.races().get(2).ours().work();
        Path file = directory.resolve("results.csv");
        Results before = new Results(file);
        add(before, "old", main.by(Contender.TIDEWATER), 99);
        add(before, "old", main.by(Contender.FLINK), 60);
        add(before, "old", main.by(Contender.SPARK), 55);
        add(before, "old", Work.of(main.shape(), 1000).by(Contender.CONNECT), 5);
        Results results = new Results(file);
        add(results, "new", main.by(Contender.TIDEWATER), 30, 9, 10);
        add(results, "new", lambda.by(Contender.TIDEWATER), 16);
        add(results, "new", wide.by(Contender.TIDEWATER), 5);
        add(results, "new", wide.by(Contender.FLINK), 10);
        Ranking ranking = Ranking.of(options.races(), results);

        assertThat(ranking.table("new")
                        .lines()
                        .skip(1)
                        .map(line -> line.replaceAll(" +", " ").strip()))
                .containsExactly(
                        "wide 200000 5.00 flink 10.00 2.00x as fast >= 3.0 MISS",
                        "main 10000000 10.00 spark 55.00* 5.50x as fast >= 5.0",
                        "lambda 10000000 16.00 our own 10.00 1.60x as long <= 1.5 MISS",
                        "* A stored time, from an earlier call.");
        Path svg = Files.writeString(directory.resolve("chart.svg"), Chart.draw(options.main(), results, ranking));
        assertThat(DocumentBuilderFactory.newInstance()
                        .newDocumentBuilder()
                        .parse(svg.toFile())
                        .getDocumentElement()
                        .getTextContent())
                .containsSubsequence(
                        "tidewater10.0 s", "spark55.0 s", "flink60.0 s", "wide vs flink2.00x", "main vs spark5.50x");
    }

    @Test
    void aBatchIsReadableWhenItsOwnPartitionHasAllOfIt() {
        long second = 1_000_000_000;
        List<Delays.Sighting> sightings = List.of(
                new Delays.Sighting(second, List.of(20L, 10L, 9L, 0L)),
                new Delays.Sighting(3 * second, List.of(20L, 20L, 10L, 0L)));
        Delays delays = Delays.of(new long[] {0, 0, 0, 0, second / 2, second}, 1, 10, sightings, 9 * second);

        assertThat(delays.seconds()).containsExactly(1.0, 3.0, 9.0, 0.5, 2.0);
        assertThat(delays.toString()).contains("CANNOT KEEP UP: 20%", "p50 2.00 s, p99 9.00 s");
    }

    @Test
    void aGrowingDelayIsNotKeepingUp() {
        assertThat(new Delays(List.of(1.0, 4.0, 1.0, 1.5), 0).keepsUp()).isTrue();
        assertThat(new Delays(List.of(1.0, 2.0, 3.0, 4.0), 0).keepsUp()).isFalse();
    }

    private static void add(Results results, String session, Entry entry, double... walls) throws IOException {
        for (double wall : walls) {
            results.add(session, entry, new Cost(wall, 1, 1), 1);
        }
    }
}
