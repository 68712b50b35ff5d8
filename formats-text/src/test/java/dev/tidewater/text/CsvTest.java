package dev.tidewater.text;

import static dev.tidewater.text.Rows.refusal;
import static dev.tidewater.text.Rows.row;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.time.temporal.ChronoUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tidewater.BadRecordException;
import dev.tidewater.Format;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class CsvTest {
    private static final Csv STAFF = Csv.of("id int, name string");

    @Test
    void quotesProtectSeparatorsQuotesAndLineBreaks() {
        assertThat(row(STAFF, "\"4\",\"a,\"\"b\"\"\r\nc\"")).containsExactly(4, "a,\"b\"\r\nc");
        assertThat(row(STAFF, "4,5\" pipe")).containsExactly(4, "5\" pipe");
    }

    @Test
    void emptyIsNullUnlessQuoted() {
        assertThat(row(STAFF, ",")).containsExactly(null, null);
        assertThat(row(STAFF, " ,\"\"")).containsExactly(null, "");
        assertThat(row(Csv.of("v string"), "")).containsExactly((Object) null);
        assertThat(refusal(STAFF, "\"\",x")).contains("not an int");
        assertThat(refusal(Csv.of("id int not null, v int"), ",1")).contains("field 'id' is empty");
    }

    @Test
    void spacesAreDataOnlyInUnquotedStrings() {
        assertThat(row(STAFF, " 4 , Ada ")).containsExactly(4, " Ada ");
        assertThat(row(STAFF, "4,\"Ada\" ")).containsExactly(4, "Ada");
        assertThat(refusal(STAFF, "4, \"Ada\"")).contains("field 2 has white space before its opening quote");
    }

    @Test
    void ignoresAByteOrderMarkAndLineBreaksAroundTheRecord() {
        assertThat(row(STAFF, "\uFEFF\n4,Ada\r\n\r\n")).containsExactly(4, "Ada");
    }

    @Test
    void refusesWhatIsNotOneRecord() {
        assertThat(refusal(STAFF, "")).contains("the record is empty");
        assertThat(refusal(STAFF, "4,Ada,x")).contains("has 3 fields, and the schema has 2");
        assertThat(refusal(STAFF, "4,Ada\r5,Bo")).contains("one message must be one record");
        assertThat(refusal(STAFF, "4,\"Ada")).contains("never closes");
        assertThat(refusal(STAFF, "4,\"Ada\"x")).contains("after its closing quote");
        assertThat(refusal(STAFF.maxMessageBytes(4), "4,Ada")).contains("limit is 4");
    }

    @Test
    void pointsOutAnotherSeparatorOrAHeader() {
        assertThat(refusal(STAFF, "4;Ada")).contains(".separator(';')").doesNotContain("header");
        assertThat(refusal(STAFF, "\"4\"\t\"Ada\"")).contains(".separator('\\t')");
        assertThat(refusal(STAFF, "ID,Name")).contains("header line").doesNotContain("separator");
        assertThat(refusal(STAFF, "id,name,age")).contains("has 3 fields", "header line");
        assertThat(refusal(STAFF, "id,name\n4,Ada")).contains("header line");
        assertThat(refusal(STAFF, "id;name")).contains(".separator(';')", "header line");
        assertThat(refusal(STAFF, "x,a;b")).isEqualTo("field 'id' is \"x\", which is not an int");
    }

    @Test
    void namesOtherEncodings() {
        assertThat(refusal(STAFF, "4,Zoë".getBytes(ISO_8859_1))).contains("field 'name'", "not valid UTF-8");
        assertThat(refusal(STAFF, "4,Ada".getBytes(UTF_16LE))).contains("UTF-16");
    }

    @Test
    void keepsItsOptionsThroughSerialization() throws Exception {
        Csv declared = Csv.of("born date, seen timestamptz")
                .separator(';')
                .pattern("born", "dd.MM.yyyy")
                .epoch("seen", SECONDS);
        Format csv = Rows.serialized(declared);
        assertThat(row(csv, "01.02.1990;60")).hasToString("[1990-02-01, 1970-01-01T00:01Z]");
        assertThat(csv)
                .hasToString("Csv(born date, seen timestamptz).separator(';')"
                        + ".pattern(\"born\", \"dd.MM.yyyy\").epoch(\"seen\", SECONDS)");
    }

    @Test
    void refusesWrongDeclarationsBeforeAnyMessage() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Csv.of("tags list<string>"))
                .withMessageContaining("CSV cannot hold");
        assertThatIllegalArgumentException().isThrownBy(() -> STAFF.separator('"'));
        assertThatIllegalArgumentException().isThrownBy(() -> STAFF.separator('§'));
        assertThatIllegalArgumentException().isThrownBy(() -> STAFF.maxMessageBytes(0));
    }

    @Property(seed = "1", tries = 2000)
    void readsBackWhatWasWritten(@ForAll Random random) {
        char separator = ",;\t ".charAt(random.nextInt(4));
        StringJoiner schema = new StringJoiner(", ");
        StringJoiner message = new StringJoiner(String.valueOf(separator));
        List<Object> values = new ArrayList<>();
        for (int i = random.nextInt(6); i >= 0; i--) {
            String text = random.nextInt(5) == 0 ? null : text(random, random.nextBoolean() ? "ab é" : "a,;\t \"\r\n東");
            boolean bare = text != null && text.matches("[^\"\r\n" + separator + "]+") && random.nextBoolean();
            schema.add("c" + i + " string");
            message.add(text == null ? "" : bare ? text : '"' + text.replace("\"", "\"\"") + '"');
            values.add(text);
        }
        assertThat(row(Csv.of(schema.toString()).separator(separator), message.toString()))
                .isEqualTo(values);
    }

    @Property(seed = "1", tries = 2000)
    void anyTextGivesARowOrABadRecord(@ForAll Random random) {
        try {
            assertThat(row(STAFF, text(random, "11,,;\"\" \né"))).hasSize(2);
        } catch (BadRecordException e) {
            assertThat(e.reason()).containsAnyOf("field", "record");
        }
    }

    private static String text(Random random, String alphabet) {
        return random.ints(random.nextInt(20), 0, alphabet.length())
                .mapToObj(i -> alphabet.substring(i, i + 1))
                .collect(Collectors.joining());
    }
}
