package dev.tidewater.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Pipeline;
import dev.tidewater.Source;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.testkit.Faults;
import dev.tidewater.testkit.MemorySink;
import dev.tidewater.testkit.Step;
import dev.tidewater.text.Csv;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SplittingTest {
    private static final List<String> FRAGMENTS =
            List.of("a", "é", "\n", "\r\n", "\r", "\"", ",", " ", "\t", "1,x,y\n", "\",\"", "x".repeat(70));

    @TempDir
    Path folder;

    @Property(tries = 150, seed = "1", shrinking = ShrinkingMode.OFF)
    void piecesOfAnySizeGiveTheSameRows(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        StringBuilder text = new StringBuilder("id,a,b");
        List<String> expected = new ArrayList<>();
        for (int row = random.nextInt(25); row >= 0; row--) {
            String a = value(random);
            String b = value(random);
            text.append(List.of("\n", "\r\n", "\r", "\n\n").get(random.nextInt(4)));
            text.append(row + "," + spell(a, random) + "," + spell(b, random));
            expected.add(row + "|" + a + "|" + b);
        }
        Path file = Files.createTempFile("pieces", ".csv");
        try {
            Disk.write(file, text + (random.nextBoolean() ? "\n" : ""));
            Source source = FileSet.at(file).format(Csv.withHeader("id long, a string, b string"));
            assertThat(Reading.rows(source)).isEqualTo(expected);
            assertThat(Reading.rowsInPieces(source, 1 + random.nextInt(120))).isEqualTo(expected);
        } finally {
            Files.delete(file);
        }
    }

    @Test
    void tasksShareALargeFileWhoseQuotedLinesLookLikeRecords() {
        String note = "7,fake\n".repeat(50_000);
        Disk.write(
                folder.resolve("large.csv"),
                IntStream.range(0, 20_000)
                        .mapToObj(id -> id + (id % 5000 == 1 ? ",\"" + note + "\"\n" : ",plain\n"))
                        .collect(Collectors.joining("", "id,note\n", "")));
        MemorySink sink = MemorySink.create();
        Faults faults = Faults.create();
        Source source = faults.around((Source) FileSet.at(folder).format(Csv.withHeader()));
        EmbeddedEngine.create()
                .parallelism(6)
                .run(Pipeline.named("large").read(source).write(sink));
        assertThat(faults.calls(Step.OPEN_READER)).isEqualTo(6);
        assertThat(sink.rows().stream().map(row -> (Long) row.values().get(0)).sorted())
                .isEqualTo(IntStream.range(0, 20_000).mapToObj(id -> (long) id).toList());
    }

    private static String value(Random random) {
        return random.ints(random.nextInt(5), 0, FRAGMENTS.size())
                .mapToObj(FRAGMENTS::get)
                .collect(Collectors.joining());
    }

    /** A quote within a field that does not start with one needs no quoting. */
    private static String spell(String value, Random random) {
        boolean mayBeBare = value.matches("[aéx][^,\r\n]*");
        return mayBeBare && random.nextInt(4) > 0 ? value : '"' + value.replace("\"", "\"\"") + '"';
    }
}
