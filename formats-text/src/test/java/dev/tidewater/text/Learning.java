package dev.tidewater.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.Format;
import dev.tidewater.spi.Learner;
import dev.tidewater.value.Schemas;
import java.util.List;

/** A format and what it has learned, one generation after another. */
record Learning(Format unlearned, String text) {
    static Learning of(Format format) {
        return new Learning(format, "");
    }

    /** Messages may have single quotes for double ones. */
    static String json(String message) {
        return message.replace('\'', '"');
    }

    Learning from(String... messages) {
        return from(List.of(messages));
    }

    Learning from(List<String> messages) {
        Learner learner = unlearned.learner(text);
        for (String message : messages) {
            byte[] bytes = ("}" + json(message) + "}").getBytes(UTF_8);
            learner.observe(bytes, 1, bytes.length - 2, null);
        }
        return new Learning(unlearned, learner.learned());
    }

    Learning as(Format other) {
        return new Learning(other, text);
    }

    Format format() {
        return unlearned.knowing(text);
    }

    String columns() {
        return Schemas.describe(format().schema());
    }

    List<Object> row(String message) {
        return Rows.row(format(), json(message));
    }

    String refusal(String message) {
        return Rows.refusal(format(), json(message));
    }
}
