package dev.tidewater.text;

import static dev.tidewater.text.Rows.refusal;
import static dev.tidewater.text.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.value.Schemas;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextTest {
    @ParameterizedTest
    @ValueSource(strings = {"", " two\nlines 🌊 ", "\uFEFFmarked"})
    void keepsTheMessageAsItIs(String message) {
        assertThat(row(Text.utf8(), message)).containsExactly(message);
    }

    @Test
    void refusesInvalidUtf8() {
        assertThat(refusal(Text.utf8(), new byte[] {'a', (byte) 0xC3})).contains("byte 2 is not valid UTF-8");
    }

    @Test
    void renamingTheColumnKeepsTheLimit() {
        Text text = Text.utf8().maxMessageBytes(3).as("topic_message");
        assertThat(Schemas.describe(Text.utf8().schema())).isEqualTo("value string");
        assertThat(Schemas.describe(text.schema())).isEqualTo("topic_message string");
        assertThat(refusal(text, "four")).contains("limit is 3");
    }
}
