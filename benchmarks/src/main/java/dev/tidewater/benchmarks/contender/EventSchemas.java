package dev.tidewater.benchmarks.contender;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;

/** The schemas of the shape {@code events} in the binary formats. */
public final class EventSchemas {
    private EventSchemas() {}

    /** The Avro schema, as JSON. */
    public static String avro() {
        return read("/event.avsc");
    }

    /** The text of a proto3 file with the one message {@code Event}. */
    public static String protobuf() {
        return read("/event.proto");
    }

    private static String read(String resource) {
        try (InputStream in = Objects.requireNonNull(EventSchemas.class.getResourceAsStream(resource), resource)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
