package dev.tidewater.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.BadRecordException;
import dev.tidewater.spi.Decoder;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;

/** One decoder reads a run of messages, so that what it learned from each is tried on the next. */
class JsonPropertiesTest {
    private static final String DAMAGE = "{}[]\",:\\ \n0123456789.-eudn/\0\u001f\u0080\u00c3\u00ed\u00ff";

    private final PrintStream log = System.err;

    @BeforeProperty
    void muteTheNamesOfSkippedFields() {
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));
    }

    @AfterProperty
    void restoreTheLog() {
        System.setErr(log);
    }

    @Property(seed = "1", tries = 500)
    void validMessagesGiveWhatJacksonReads(@ForAll Random random) {
        RandomJson producer = new RandomJson(random);
        Json json = Json.of(producer.schema());
        Decoder decoder = json.decoder();
        for (int i = 0; i < 8; i++) {
            byte[] message = producer.message(json.schema().asStruct()).getBytes(UTF_8);
            assertThat(readAsJacksonDoes(json, decoder, message))
                    .as(() -> json + " accepts " + new String(message, UTF_8))
                    .isTrue();
            if (random.nextInt(4) == 0) {
                decoder.clear();
            }
        }
    }

    @Property(seed = "1", tries = 500)
    void damagedMessagesAreAcceptedOnlyAsJacksonReadsThem(@ForAll Random random) {
        RandomJson producer = new RandomJson(random);
        Json json = Json.of(producer.schema());
        Decoder decoder = json.decoder();
        byte[] message = producer.message(json.schema().asStruct()).getBytes(UTF_8);
        for (int i = 0; i < 20; i++) {
            readAsJacksonDoes(json, decoder, i % 4 == 0 ? message : damage(message, random));
        }
    }

    /** The run is long enough for a decoder to give up guessing the order of keys. */
    @Property(seed = "1", tries = 60)
    void longRunsOfMessagesGiveWhatJacksonReads(@ForAll Random random) {
        RandomJson producer = new RandomJson(random);
        Json json = Json.of(producer.schema());
        Decoder decoder = json.decoder();
        for (int i = 0; i < 80; i++) {
            byte[] message = producer.message(json.schema().asStruct()).getBytes(UTF_8);
            if (i < 50) {
                decoder.decode(message, 0, message.length);
            } else {
                readAsJacksonDoes(json, decoder, i % 2 == 0 ? message : damage(message, random));
            }
        }
    }

    @Property(seed = "1", tries = 2)
    void keysOfAnyLengthMayLoseTheirOrderAndFindItAgain(@ForAll Random random) {
        List<String> keys = new ArrayList<>(List.of("a", "bb", "a_key_of_some_length", "another_key_that_is_longer"));
        Json json = Json.of(String.join(" int, ", keys) + " int");
        Decoder decoder = json.decoder();
        for (int i = 0; i < 12_000; i++) {
            if (i < 6000) {
                Collections.shuffle(keys, random);
            }
            String members =
                    keys.stream().map(key -> '"' + key + "\":" + key.length()).collect(Collectors.joining(","));
            byte[] message = ("{" + members + "}").getBytes(UTF_8);
            decoder.decode(message, 0, message.length);
            assertThat(Rows.lastRow(decoder)).containsExactly(1, 2, 20, 26);
        }
    }

    private static boolean readAsJacksonDoes(Json json, Decoder decoder, byte[] message) {
        Optional<JacksonOracle.Row> actual;
        try {
            long skippedBefore = decoder.skippedFields();
            decoder.decode(message, 0, message.length);
            long skipped = decoder.skippedFields() - skippedBefore;
            actual = Optional.of(new JacksonOracle.Row(Rows.lastRow(decoder), skipped));
            assertThat(Rows.row(decoder, message)).isEqualTo(actual.get().values());
        } catch (BadRecordException e) {
            actual = Optional.empty();
            assertThat(Rows.refusal(decoder, message)).isEqualTo(e.reason());
        }
        assertThat(actual)
                .as(() -> json + " on " + new String(message, UTF_8))
                .isEqualTo(JacksonOracle.read(json.schema().asStruct(), message));
        return actual.isPresent();
    }

    private static byte[] damage(byte[] message, Random random) {
        StringBuilder bytes = new StringBuilder(new String(message, ISO_8859_1));
        int at = random.nextInt(message.length);
        char other = DAMAGE.charAt(random.nextInt(DAMAGE.length()));
        switch (random.nextInt(5)) {
            case 0 -> bytes.setLength(at);
            case 1 -> bytes.deleteCharAt(at);
            case 2 -> bytes.insert(at, other);
            case 3 -> bytes.insert(at, bytes.substring(random.nextInt(at + 1), at));
            default -> bytes.setCharAt(at, other);
        }
        return bytes.toString().getBytes(ISO_8859_1);
    }
}
