package dev.tidewater.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.FileFormat;
import dev.tidewater.Source;
import dev.tidewater.text.Csv;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InferenceTest {
    @TempDir
    Path folder;

    /** Values are separated by spaces, in which an underscore stands for a space. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 -2 0                                        | long          | 1 -2 0
            9223372036854775807 1                         | long          | 9223372036854775807 1
            9223372036854775808 1                         | string        | 9223372036854775808 1
            12345678901234567890123                       | string        | 12345678901234567890123
            007 8                                         | string        | 007 8
            +1 2                                          | string        | +1 2
            -0 2                                          | string        | -0 2
            1 2 2.5                                       | double        | 1.0 2.0 2.5
            0.30000000000000004 1e-05 2.5E3               | double        | 0.30000000000000004 1.0E-5 2500.0
            1.10 2.25                                     | decimal(18,2) | 1.10 2.25
            1.10 1.1                                      | string        | 1.10 1.1
            9007199254740993 0.5                          | decimal(38,1) | 9007199254740993.0 0.5
            0.30000000000000003                           | decimal(38,17)| 0.30000000000000003
            12E3 7                                        | string        | 12E3 7
            1.0e999                                       | string        | 1.0e999
            1 NA                                          | string        | 1 NA
            true FALSE                                    | boolean       | true false
            true 1                                        | string        | true 1
            2024-03-09 2024-12-31                         | date          | 2024-03-09 2024-12-31
            2024-03-09 2024-02-30                         | string        | 2024-03-09 2024-02-30
            2024-03-09 10/03/2024                         | string        | 2024-03-09 10/03/2024
            2024-03-09 2024-03-09T10:00:00                | string        | 2024-03-09 2024-03-09T10:00:00
            2024-03-09_14:25 2024-03-09T14:25:36.5        | timestamp     | 2024-03-09T14:25 2024-03-09T14:25:36.500
            2024-03-09T14:25:36Z 2024-03-09T14:25+02:00   | timestamptz   | 2024-03-09T14:25:36Z 2024-03-09T12:25Z
            2024-03-09T14:25:36Z 2024-03-09T14:25:36      | string        | 2024-03-09T14:25:36Z 2024-03-09T14:25:36
            2024-03-09T14:25:36.123456789                 | string        | 2024-03-09T14:25:36.123456789
            """)
    void aColumnGetsATypeOnlyIfThatChangesNoValue(String values, String type, String expected) {
        Source source = inferred("v\n" + values.replace(' ', '\n').replace('_', ' '));
        assertThat(Reading.schema(source)).isEqualTo("v " + type);
        assertThat(Reading.rows(source)).containsExactly(expected.split(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1,5 2       | double | 1.5 2.0
            1,234 0,125 | double | 1.234 0.125
            1,234 2,345 | string | 1,234 2,345
            1.234 2.345 | string | 1.234 2.345
            1.234 2,5   | string | 1.234 2,5
            1.5 2.25    | double | 1.5 2.25
            """)
    void betweenSemicolonsAMarkIsDecimalOnlyIfItCannotGroupThousands(String values, String type, String expected) {
        Source source = inferred("k;v\nx;" + values.replace(" ", "\nx;"));
        assertThat(Reading.schema(source)).isEqualTo("k string, v " + type);
        assertThat(Reading.rows(source)).map(row -> row.substring(2)).containsExactly(expected.split(" "));
    }

    @Test
    void anEmptyStringIsNullOnlyWhereEveryValueIsQuoted() {
        Source source = inferred("a,b\n\"\",\"\"\n1,\"2\"\n");
        assertThat(Reading.schema(source)).isEqualTo("a string, b long");
        assertThat(Reading.rows(source)).containsExactly("|null", "1|2");
    }

    @Test
    void theLastLineOfALargeFileCountsAndSoDoesEveryFile() {
        Disk.write(folder.resolve("b.csv"), "ID,n,note\n007,1,x\n");
        Disk.write(
                folder.resolve("a.csv"),
                "id,n,note\n" + ("1,2,\"a\n" + "b".repeat(90) + "\"\n").repeat(100_000) + "3,2.5,z\n");
        assertThat(Reading.schema(FileSet.at(folder).format(Csv.withHeader())))
                .isEqualToIgnoringCase("id string, n double, note string");
    }

    @Test
    void theSchemaIsInferredOnceAndTravelsWithTheSource() throws IOException, ClassNotFoundException {
        Source source = inferred("a\n1\n");
        source.schema();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream output = new ObjectOutputStream(bytes)) {
            output.writeObject(source);
        }
        Files.delete(folder.resolve("data.csv"));
        Source copy = (Source) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        assertThat(List.of(Reading.schema(source), Reading.schema(copy))).containsOnly("a long");
    }

    @Test
    void aFileThatCameAfterInferenceCannotHaveItsValuesChangedOrLeftOut() {
        Source source = inferred("zip\n12345\n");
        source.schema();
        Path later = Disk.write(folder.resolve("later.csv"), "zip\n7\n");
        assertThat(Reading.rows(source)).containsExactlyInAnyOrder("12345", "7");

        Disk.write(later, "zip\n7\n01234\n");
        assertThatThrownBy(() -> Reading.rows(source))
                .hasMessageContainingAll("later.csv", "line 3", "01234", ".types(");

        Disk.write(later, "zip,city\n7,Oslo\n");
        assertThatThrownBy(() -> Reading.rows(source)).hasMessageContainingAll("later.csv", "line 2", "'city'");
    }

    @Test
    void someTypesCanBeDeclaredAndTheRestInferred() {
        Disk.write(folder.resolve("people.csv"), "n,Born,zip\n1,09.03.1984,12345\n");
        FileFormat format = Csv.withHeader().types("zip string, born date").pattern("born", "dd.MM.yyyy");
        Source source = FileSet.at(folder).format(format);
        assertThat(Reading.schema(source)).isEqualTo("n long, born date, zip string");
        assertThat(Reading.rows(source)).containsExactly("1|1984-03-09|12345");
        assertThatThrownBy(() -> FileSet.at(folder)
                        .format(Csv.withHeader().types("zap string"))
                        .schema())
                .hasMessageContainingAll("'zap'", "zip");
    }

    @Property(tries = 400, seed = "4", shrinking = ShrinkingMode.OFF)
    void aNumberOfManyDigitsReadsBackWithThoseDigits(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        BigDecimal number = BigDecimal.valueOf(
                random.nextLong(100_000_000_000_000L, 100_000_000_000_000_000L) | 1, random.nextInt(1, 20));
        boolean fitsDouble = new BigDecimal(number.doubleValue())
                        .round(new MathContext(number.precision()))
                        .compareTo(number)
                == 0;
        Path file = Files.createTempFile("number", ".csv");
        try {
            Source source = FileSet.at(Disk.write(file, "v\n" + number.toPlainString()))
                    .format(Csv.withHeader().skipLines(0));
            assertThat(Reading.schema(source)).startsWith(fitsDouble ? "v double" : "v decimal");
            assertThat(Reading.rows(source))
                    .containsExactly(fitsDouble ? Double.toString(number.doubleValue()) : number.toString());
        } finally {
            Files.delete(file);
        }
    }

    private Source inferred(String text) {
        Disk.write(folder.resolve("data.csv"), text);
        return FileSet.at(folder).format(Csv.withHeader());
    }
}
