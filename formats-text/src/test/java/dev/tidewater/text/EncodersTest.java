package dev.tidewater.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidewater.BadRecordException;
import dev.tidewater.Format;
import dev.tidewater.column.Batch;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.LongColumn;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.Encoder;
import dev.tidewater.value.Schemas;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.iceberg.Schema;

class EncodersTest {
    private static final ObjectMapper STRICT_JSON = new ObjectMapper();

    @Property(seed = "1", tries = 300)
    void jsonIsStrictAndBothJacksonAndTheDecoderReadItBack(@ForAll Random random) throws IOException {
        RandomJson producer = new RandomJson(random);
        Json json = Json.of(producer.schema());
        Encoder encoder = Json.allColumns().encoder(json.schema());
        for (int i = 0; i < 5; i++) {
            Decoder rows =
                    Rows.decode(json.decoder(), producer.message(json.schema().asStruct()));
            String message = messages(encoder, batch(json, rows)).get(0);

            assertThat(STRICT_JSON.readTree(message).size())
                    .isEqualTo(json.schema().columns().size());
            assertThat(message).doesNotContain("\n");
            assertThat(Rows.row(json, message)).as(message).isEqualTo(Rows.lastRow(rows));
            assertThat(JacksonOracle.read(json.schema().asStruct(), message.getBytes(UTF_8)))
                    .as(message)
                    .contains(new JacksonOracle.Row(Rows.lastRow(rows), 0));
        }
    }

    @Property(seed = "1", tries = 300)
    void csvIsReadBackWithAnySeparator(@ForAll Random random) {
        RandomJson producer = new RandomJson(random);
        Json json = Json.of(producer.flatSchema());
        Csv csv = Csv.of(json.schema()).separator(",;\t|.-: 1e".charAt(random.nextInt(10)));
        Decoder rows = json.decoder();
        List<List<Object>> expected = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            expected.add(Rows.lastRow(
                    Rows.decode(rows, producer.message(json.schema().asStruct()))));
        }

        assertThat(messages(csv.encoder(json.schema()), batch(json, rows)))
                .map(message -> Rows.row(csv, message))
                .isEqualTo(expected);
    }

    @Property(seed = "1", tries = 20)
    void numbersAndTimesAreSpelledAsTheLibrariesSpellThem(@ForAll Random random) {
        Schema schema = Schemas.parse("d double, n decimal(18,7), t timestamptz_ns, day date");
        List<Column> columns = Columns.of(schema.asStruct());
        List<String> expected = new ArrayList<>();
        for (int i = 0; i < 1000; i++) {
            double number = (random.nextLong() >> random.nextInt(64)) / Math.pow(10, random.nextInt(20));
            BigDecimal decimal = BigDecimal.valueOf(random.nextLong() >> random.nextInt(5, 64), 7);
            long step = (long) Math.pow(10, random.nextInt(10));
            OffsetDateTime time =
                    Instant.EPOCH.plusNanos(random.nextLong() / step * step).atOffset(ZoneOffset.UTC);
            LocalDate day = LocalDate.ofEpochDay(random.nextInt() >> random.nextInt(32));
            List<Object> values = List.of(number, decimal, time, day);
            for (int column = 0; column < values.size(); column++) {
                JavaValues.append(columns.get(column), values.get(column));
            }
            expected.add(String.join(
                    ",",
                    NumberOutput.toString(number, true),
                    decimal.toPlainString(),
                    DateTimeFormatter.ISO_DATE_TIME.format(time),
                    day.toString()));
        }

        assertThat(messages(Csv.allColumns().encoder(schema), batch(schema, columns)))
                .isEqualTo(expected);
    }

    @Example
    void csvQuotesOnlyWhatNeedsItAndKeepsNullApartFromEmpty() {
        Csv csv = Csv.of("name string, id int, data binary");
        List<String> records =
                List.of("Alice,0,AQ==", ",,", "\"\",1,\"\"", "\"a,\"\"b\"\"\n\",2,", " x ,3,", "\"\uFEFFmark\",4,");

        assertThat(recode(csv, Csv.allColumns(), records.toArray(String[]::new)))
                .isEqualTo(records);
        assertThat(recode(Csv.of("id int, name string, n int"), Csv.allColumns(), "0,Alice,0"))
                .containsExactly("0,Alice,0");
    }

    @Example
    void jsonHasEveryFieldAndQuotesWhatIsNoJsonNumber() {
        Json json = Json.of("a double, b float, s string, m map<int,list<boolean>>, z int");

        assertThat(recode(json, json, "{\"a\":NaN,\"b\":-Infinity,\"s\":\"\\u0001\\\"é\",\"m\":{\"1\":[true,null]}}"))
                .containsExactly(
                        "{\"a\":\"NaN\",\"b\":\"-Infinity\",\"s\":\"\\u0001\\\"é\",\"m\":{\"1\":[true,null]},\"z\":null}");
    }

    @Example
    void aSchemaPicksColumnsByNameAndCastsThem() {
        Csv rows = Csv.of("id long, Name string, extra int");

        assertThat(recode(rows, Json.of("name string, id string"), "7,Ann,1"))
                .containsExactly("{\"name\":\"Ann\",\"id\":\"7\"}");
        assertBad(rows, Csv.of("id int"), "3000000000,Ann,1", "does not fit int");
        assertBad(rows, Json.of("name string not null"), "1,,1", "field 'name' is null, but is declared not null");
        assertBad(rows, Json.allColumns().maxMessageBytes(9), "1,,1", "the limit is 9");
        assertThatThrownBy(() -> Json.of("age int").encoder(rows.schema()))
                .hasMessageContaining("needs a column 'age', but the rows have id long");
        assertThatThrownBy(Json.allColumns()::decoder).hasMessageContaining("Json.allColumns() is for writing");
        assertThatThrownBy(Csv.allColumns()::schema).hasMessageContaining("Csv.allColumns() is for writing");
    }

    @Example
    void declaredUnitsAndPatternsAreWrittenAndNeverChangeAValue() {
        Csv rows = Csv.of("ts timestamptz, day date");
        String first = "2024-03-09T14:25:36.12Z,2024-03-09";
        String second = "1969-12-31T23:59:59.9995Z,1970-01-01";
        Json epochs = Json.of(rows.schema()).epoch("ts", ChronoUnit.MILLIS).epoch("day", ChronoUnit.NANOS);
        Json patterns = Json.allColumns()
                .pattern("ts", "dd.MM.yyyy \"HH:mm:ss.SSS\" VV")
                .pattern("day", "d MMM yy");

        List<String> written = recode(rows, epochs, first, second);
        assertThat(written)
                .containsExactly("{\"ts\":1709994336120,\"day\":1709942400000000000}", "{\"ts\":-0.5,\"day\":0}");
        assertThat(recode(epochs, rows, written.toArray(String[]::new))).containsExactly(first, second);
        assertThat(recode(rows, patterns, first))
                .containsExactly("{\"ts\":\"09.03.2024 \\\"14:25:36.120\\\" UTC\",\"day\":\"9 Mar 24\"}");
        assertBad(rows, patterns, second, "field 'ts' is 1969-12-31T23:59:59.999500Z, which the pattern");
        assertBad(rows, patterns, ",1999-01-01", "field 'day' is 1999-01-01, which the pattern d MMM yy would change");
    }

    @Example
    void textTakesTheNamedOrTheOnlyStringColumn() {
        assertThat(recode(Csv.of("id int, body string"), Text.utf8(), "1,a", "2,\"\"", "3,"))
                .containsExactly("a", "", null);
        assertThat(recode(Csv.of("key string, value string"), Text.utf8(), "k,v"))
                .containsExactly("v");
        assertThat(recode(Csv.of("a string, b string"), Text.utf8().as("B"), "x,y"))
                .containsExactly("y");
        assertThatThrownBy(() -> Text.utf8().encoder(Schemas.parse("a string, b string")))
                .hasMessageContaining("Name the column with .as(...)");
    }

    private static void assertBad(Format from, Format to, String message, String reason) {
        assertThatThrownBy(() -> recode(from, to, message))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContainingAll("split, offset 0: ", reason);
    }

    private static List<String> recode(Format from, Format to, String... messages) {
        Decoder rows = from.decoder();
        Stream.of(messages).forEach(message -> Rows.decode(rows, message));
        return messages(to.encoder(from.schema()), batch(from, rows));
    }

    private static Batch batch(Format format, Decoder rows) {
        return batch(format.schema(), rows.columns());
    }

    private static Batch batch(Schema schema, List<Column> columns) {
        LongColumn offsets = new LongColumn();
        LongStream.range(0, columns.get(0).size()).forEach(offsets::append);
        return new Batch(schema, columns, "split", offsets);
    }

    private static List<String> messages(Encoder encoder, Batch batch) {
        Column messages = encoder.encode(batch);
        return IntStream.range(0, messages.size())
                .mapToObj(row -> (String) JavaValues.get(messages, row))
                .toList();
    }
}
