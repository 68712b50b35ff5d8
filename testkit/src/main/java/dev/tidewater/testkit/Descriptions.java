package dev.tidewater.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.List;

/** What the connector suites check of everything that travels between processes. */
final class Descriptions {
    private Descriptions() {}

    /** The value as another process would receive it. */
    @SuppressWarnings("unchecked") // What is read is what was just written.
    static <T extends Serializable> T copy(T value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
                out.writeObject(value);
            }
            try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
                return (T) in.readObject();
            }
        } catch (IOException | ClassNotFoundException e) {
            throw new AssertionError(value.getClass().getName() + " does not survive serialization: " + e, e);
        }
    }

    static void assertFitForAPlan(Serializable description, List<String> secrets) {
        assertThat(description.toString())
                .as("the line in the printed plan")
                .isNotBlank()
                .isEqualTo(copy(description).toString());
        secrets.forEach(secret -> assertThat(description.toString()).doesNotContain(secret));
    }
}
