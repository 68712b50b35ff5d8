package dev.tidewater.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.FileFormat;
import dev.tidewater.PipelineException;
import dev.tidewater.Source;
import dev.tidewater.text.Csv;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** CSV as people save it. */
class CsvFilesTest {
    private static final String DECLARED = "id long, name string, score double";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,name,score\n1,Zoë,2.5\n2,Bob,\n",
                "id;name;score\n1;Zoë;2.5\n2;Bob;\n",
                "id\tname\tscore\n1\tZoë\t2.5\n2\tBob\t\n",
                "id|name|score\n1|Zoë|2.5\n2|Bob|",
                "sep=:\r\nid:name:score\r\n1:Zoë:2.5\r\n2:Bob:\r\n",
                "\uFEFF\"id\",\"name\",\"score\"\r\n\"1\",\"Zoë\",\"2.5\"\r\n\"2\",\"Bob\",\"\"\r\n",
                "id,name,score\r1,Zoë,2.5\r2,Bob,\r",
                "\n,,\nid,name,score\n\n1,Zoë,2.5\n  \n2,Bob,\n,,\n,,\n",
                "Scores, by name\n\nid,name,score\n1,Zoë,2.5\n2,Bob,\n",
                "Scores,,\nid,name,score\n1,Zoë,2.5\n2,Bob,\n",
                "Scores\nExported:;2024-03-09\n\nid;name;score\n1;Zoë;2.5\n2;Bob;\n",
                " ID ,Name ,SCORE\n1,Zoë,2.5\n2,Bob,\n",
                "id, name, score\n1, Zoë, 2.5\n2, Bob, \n",
                "id,name,score,,\n1,Zoë,2.5,,\n2,Bob,,,\n",
                "id,name,score\n1,Zoë,2.5,\n2,Bob,,\n",
                "id,name,score,\n1,Zoë,2.5\n2,Bob,\n",
                ",id,name,score\n,1,Zoë,2.5\n,2,Bob,\n",
                "id,name,score\n1,Zoë,2.5\n\uFEFFid,name,score\n2,Bob,\n"
            })
    void theseAllHoldTheSameTable(String text) {
        for (FileFormat format : List.of(Csv.withHeader(), Csv.withHeader(DECLARED))) {
            Source source = source(text, format);
            assertThat(Reading.schema(source)).isEqualToIgnoringCase(DECLARED);
            assertThat(Reading.rows(source)).containsExactly("1|Zoë|2.5", "2|Bob|null");
        }
    }

    static Stream<Arguments> refusals() {
        return Stream.of(
                Arguments.of("a,b;c\n1,2;3\n", "line 1: the separator could be ',' or ';'"),
                Arguments.of("name\nSmith, John\nDoe, Jane\n", "If it is a title"),
                Arguments.of("a,b,A\n1,2,3\n", "'A' twice, as columns 1 and 3"),
                Arguments.of("5.1,3.5,setosa\n4.9,3,setosa\n", "looks like data"),
                Arguments.of(
                        "a,b\r\n1,\"x\r\ny\"\r\n\r\n2,y,z\r\n3,z\r\n",
                        "line 5: the record has 3 fields, and should have 2"),
                Arguments.of("a,b,c\n1,x,\n2,Smith, John,\n", "line 3: the record has 4 fields"),
                Arguments.of("a,b\n1,x\n2,\"y\n3,z\n", "line 3: field 2 opens a quote that never closes"),
                Arguments.of("id,kg\n,kg\n1,2\n3,4\n", "line 2: \",kg\" looks like a row of units"),
                Arguments.of("id,n\n1,2\n3,4\nTotal,6\n", "line 4: the last row looks like totals"),
                Arguments.of("PK\u0003\u0004workbook", "the file is not text"),
                Arguments.of("\n\n", "it is blank"));
    }

    @ParameterizedTest
    @MethodSource("refusals")
    void whatCannotBeReadForCertainIsRefusedWithItsCause(String text, String cause) {
        assertThatThrownBy(() -> Reading.rows(source(text, Csv.withHeader())))
                .isInstanceOf(PipelineException.class)
                .hasMessageContainingAll("data.csv", cause);
    }

    @Test
    void optionsSettleWhatIsAmbiguous() {
        assertThat(Reading.rows(source("a,b;c\n1,x;3\n", Csv.withHeader().separator(';'))))
                .containsExactly("1,x|3");
        assertThat(Reading.rows(source(
                        "People\r\na,b\r\nx,y\r\nz,w\r\n", Csv.withHeader().skipLines(1))))
                .containsExactly("x|y", "z|w");
        assertThat(Reading.rows(source("id,n\n1,2\nTotal,2\n", Csv.withHeader().types("id string"))))
                .containsExactly("1|2", "Total|2");
    }

    @Test
    void aDeclaredNumberTakesADecimalCommaOnlyOnRequest() {
        String text = "n;m\n1,234;x\n";
        assertThatThrownBy(() -> Reading.rows(source(text, Csv.withHeader("n double"))))
                .hasMessageContainingAll("line 2", "\"1,234\"", ".decimalComma()");
        FileFormat commas = Csv.withHeader("n double").decimalComma();
        assertThat(Reading.rows(source(text, commas))).containsExactly("1.234");
        assertThatThrownBy(() -> Reading.rows(source("n;m\n1.234;x\n", commas))).hasMessageContaining("has a point");
    }

    @Test
    void anotherSpellingOfADeclaredDateNeedsItsPattern() {
        assertThatThrownBy(() -> Reading.rows(source("d\n01/02/2024\n", Csv.withHeader("d date"))))
                .hasMessageContainingAll("line 2", "01/02/2024", ".pattern(\"d\"");
        assertThat(Reading.rows(
                        source("d\n01/02/2024\n", Csv.withHeader("d date").pattern("d", "dd/MM/yyyy"))))
                .containsExactly("2024-02-01");
    }

    @Test
    void eachFileHasItsOwnSeparatorAndOrderOfColumns() {
        Disk.setModified(Disk.write(folder.resolve("1.csv"), "a,b\n1,x\n"), 1);
        Disk.write(folder.resolve("2.csv"), "B;A\ny;2\n");
        assertThat(Reading.rows(FileSet.at(folder).format(Csv.withHeader()))).containsExactly("1|x", "2|y");
        assertThat(Reading.rows(FileSet.at(folder).format(Csv.withHeader("b string"))))
                .containsExactly("x", "y");

        Disk.write(folder.resolve("3.csv"), "a,c\n3,z\n");
        assertThatThrownBy(() -> FileSet.at(folder).format(Csv.withHeader()).schema())
                .hasMessageContaining("no column 'c'");
        assertThatThrownBy(() -> Reading.rows(FileSet.at(folder).format(Csv.withHeader("b string"))))
                .hasMessageContainingAll("3.csv has no column 'b'", "[a, c]");
    }

    @Test
    void aColumnWithValuesAndNoNameIsNamedByItsPlace() {
        assertThat(Reading.schema(source(",a\n0,x\n1,y\n", Csv.withHeader()))).isEqualTo("column_1 long, a string");
    }

    @Test
    void aFileWithoutAHeaderIsReadByPosition() {
        Csv format = Csv.of("a string, b string");
        assertThat(Reading.rows(source("\uFEFFx,\"\"\ny,\n", format))).containsExactly("x|", "y|null");
        assertThatThrownBy(() -> Reading.rows(source("a,b\nx,y\n", format))).hasMessageContaining("Csv.withHeader");
    }

    @ParameterizedTest
    @CsvSource({"UTF-16, UTF_16)", "UTF-16LE, UTF_16LE)", "UTF-16BE, UTF_16BE)", "windows-1252, windows-1252"})
    void anotherEncodingIsRefusedUntilItIsNamed(String name, String advice) {
        Charset charset = Charset.forName(name);
        Path file = Disk.write(folder.resolve("data.csv"), "id,name\n1,Zoë\n".getBytes(charset));
        FileSet files = FileSet.at(file).format(Csv.withHeader());
        assertThatThrownBy(() -> Reading.rows(files)).hasMessageContainingAll("data.csv", ".charset(", advice);
        assertThat(Reading.rows(files.charset(charset))).containsExactly("1|Zoë");
    }

    @Test
    void transcodingKeepsSurrogatePairsWholeAndRefusesWhatIsNotOfTheCharset() {
        String value = "x" + "😀".repeat(40_000);
        Path file = Disk.write(folder.resolve("data.csv"), ("v\n" + value).getBytes(StandardCharsets.UTF_16));
        FileSet files = FileSet.at(file).format(Csv.withHeader());
        assertThat(Reading.rows(files.charset(StandardCharsets.UTF_16))).containsExactly(value);
        assertThatThrownBy(() -> Reading.rows(files.charset(StandardCharsets.US_ASCII)))
                .hasMessageContainingAll("data.csv", "not valid US-ASCII");
    }

    @Test
    void aRecordOverTheLimitIsRefusedWithoutReadingOn() {
        FileFormat format = Csv.withHeader().maxMessageBytes(1000);
        assertThatThrownBy(
                        () -> source("a\nb\n\"" + "x\n".repeat(500_000), format).schema())
                .hasMessageContainingAll("line 3", "longer than 1000 bytes");
    }

    private Source source(String text, FileFormat format) {
        return FileSet.at(Disk.write(folder.resolve("data.csv"), text)).format(format);
    }
}
