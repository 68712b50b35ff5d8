package dev.tidewater.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.Format;
import dev.tidewater.column.JavaValues;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.Envelope;
import dev.tidewater.spi.Header;
import dev.tidewater.spi.Learner;
import dev.tidewater.value.Schemas;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Messages, which a format learns from and then reads, as a source has it do. */
final class Topic {
    final List<Message> messages = new ArrayList<>();

    record Message(ByteBuffer key, ByteBuffer value) implements Envelope {
        @Override
        public String topic() {
            return "pg.public.t";
        }

        @Override
        public int partition() {
            return 0;
        }

        @Override
        public List<Header> headers() {
            return List.of();
        }

        @Override
        public byte[] lastHeader(String name) {
            return null;
        }

        @Override
        public Instant timestamp() {
            return null;
        }

        boolean into(Decoder decoder) {
            return value == null
                    ? decoder.decodeTombstone(this)
                    : decoder.decode(value.array(), 0, value.remaining(), this);
        }
    }

    static Format upserting(Debezium format) {
        return format.forUpserts(true).orElseThrow();
    }

    static List<Object> row(Object... values) {
        return Arrays.asList(values);
    }

    static List<List<Object>> rowsOf(Decoder decoder) {
        return IntStream.range(0, decoder.columns().get(0).size())
                .mapToObj(row -> decoder.columns().stream()
                        .map(column -> JavaValues.get(column, row))
                        .toList())
                .toList();
    }

    /** Takes JSON in single quotes. */
    Topic send(String key, String value) {
        return sendBytes(json(key), json(value));
    }

    Topic sendBytes(byte[] key, byte[] value) {
        messages.add(
                new Message(key == null ? null : ByteBuffer.wrap(key), value == null ? null : ByteBuffer.wrap(value)));
        return this;
    }

    String teach(Format format, String known) {
        Learner learner = format.learner(known);
        messages.stream()
                .filter(message -> message.value() != null)
                .forEach(message -> learner.observe(
                        message.value().array(), 0, message.value().remaining(), message));
        return learner.learned();
    }

    Format taught(Format format) {
        return format.knowing(teach(format, ""));
    }

    /** Without the change columns. */
    String columns(Format format) {
        return Schemas.describe(taught(format).schema()).replace(", _change string, _unchanged list<string>", "");
    }

    List<List<Object>> read(Format format) {
        Decoder decoder = taught(format).decoder();
        messages.forEach(message -> message.into(decoder));
        return rowsOf(decoder);
    }

    private static byte[] json(String text) {
        return text == null ? null : text.replace('\'', '"').getBytes(UTF_8);
    }
}
