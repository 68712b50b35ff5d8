package dev.tidewater.avro;

import dev.tidewater.Format;
import dev.tidewater.local.LocalRegistry;
import dev.tidewater.local.LocalRegistry.Language;
import dev.tidewater.registry.SchemaRegistry;
import dev.tidewater.spi.Envelope;
import dev.tidewater.spi.Header;
import dev.tidewater.spi.Learner;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** The real registry that this module's tests share, which ends with their JVM, and messages that name its schemas. */
final class Registered {
    static final LocalRegistry SERVER = LocalRegistry.start();

    private static final AtomicInteger SUBJECTS = new AtomicInteger();

    private Registered() {}

    /** It has a cache of its own. */
    static SchemaRegistry registry() {
        return SchemaRegistry.at(SERVER.url());
    }

    static int register(String schema) {
        return SERVER.register("subject" + SUBJECTS.incrementAndGet(), Language.AVRO, schema);
    }

    static byte[] message(String schema, String datum) {
        return framed(register(schema), Datums.encode(schema, datum));
    }

    static byte[] framed(int id, byte[] payload) {
        return ByteBuffer.allocate(5 + payload.length)
                .put((byte) 0)
                .putInt(id)
                .put(payload)
                .array();
    }

    static String learn(Format format, String known, byte[]... messages) {
        Learner learner = format.learner(known);
        for (byte[] message : messages) {
            learner.observe(message, 0, message.length, new Headers(List.of()));
        }
        return learner.learned();
    }

    static Format having(Format format, byte[]... messages) {
        return format.knowing(learn(format, "", messages));
    }

    record Headers(List<Header> headers) implements Envelope {
        @Override
        public String topic() {
            return "in";
        }

        @Override
        public int partition() {
            return 0;
        }

        @Override
        public ByteBuffer key() {
            return null;
        }

        @Override
        public ByteBuffer value() {
            return null;
        }

        @Override
        public byte[] lastHeader(String name) {
            return headers.stream()
                    .filter(header -> header.name().equals(name))
                    .reduce((earlier, later) -> later)
                    .map(Header::value)
                    .orElse(null);
        }

        @Override
        public Instant timestamp() {
            return null;
        }
    }
}
