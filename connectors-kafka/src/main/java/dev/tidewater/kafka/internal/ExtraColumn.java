package dev.tidewater.kafka.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.BadRecordException;
import dev.tidewater.Format;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.ListColumn;
import dev.tidewater.column.LongColumn;
import dev.tidewater.column.StructColumn;
import dev.tidewater.kafka.internal.fetch.KafkaEnvelope;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.Header;
import dev.tidewater.value.Utf8;
import java.io.Serializable;
import java.nio.ByteBuffer;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A column that comes from a message's key or metadata rather than from its value. */
public sealed interface ExtraColumn extends Serializable {
    String name();

    Type type();

    /** Returns what fills a column of {@link #type()}, for one thread. */
    Filler fillerOf(Column column);

    /** Appends one message's row to one column. */
    interface Filler {
        void append(KafkaEnvelope message);

        /** How many fields outside the schema it has met since it was last asked. */
        default long takeSkippedFields() {
            return 0;
        }
    }

    record TextKey(String name) implements ExtraColumn {
        @Override
        public Type type() {
            return Types.StringType.get();
        }

        @Override
        public Filler fillerOf(Column column) {
            return message -> {
                ByteBuffer key = message.key();
                if (key != null) {
                    int end = key.arrayOffset() + key.limit();
                    if (Utf8.validUntil(key.array(), end - key.remaining(), end) < end) {
                        throw new BadRecordException("the key is not valid UTF-8; withBinaryKey() keeps any bytes");
                    }
                }
                appendBytes((BytesColumn) column, key);
            };
        }
    }

    record BinaryKey(String name) implements ExtraColumn {
        @Override
        public Type type() {
            return Types.BinaryType.get();
        }

        @Override
        public Filler fillerOf(Column column) {
            return message -> appendBytes((BytesColumn) column, message.key());
        }
    }

    record DecodedKey(String name, Format format) implements ExtraColumn {
        private static final int[] FIRST_ROW = {0};

        @Override
        public Type type() {
            return format.schema().asStruct();
        }

        @Override
        public Filler fillerOf(Column column) {
            StructColumn keys = (StructColumn) column;
            Decoder decoder = format.decoder();
            return new Filler() {
                private long skippedFields;

                @Override
                public void append(KafkaEnvelope message) {
                    ByteBuffer key = message.key();
                    if (key == null) {
                        keys.appendNull();
                        return;
                    }
                    try {
                        int start = key.arrayOffset() + key.position();
                        if (!decoder.decode(key.array(), start, key.remaining(), message)) {
                            keys.appendNull();
                            return;
                        }
                    } catch (BadRecordException e) {
                        throw new BadRecordException("in the key, " + e.reason());
                    }
                    Columns.appendRows(keys.fields(), decoder.columns(), FIRST_ROW, 0, 1);
                    keys.endRow();
                    skippedFields += decoder.skippedFields();
                    decoder.clear();
                }

                @Override
                public long takeSkippedFields() {
                    long taken = skippedFields;
                    skippedFields = 0;
                    return taken;
                }
            };
        }
    }

    record Topic(String name) implements ExtraColumn {
        @Override
        public Type type() {
            return Types.StringType.get();
        }

        @Override
        public Filler fillerOf(Column column) {
            return new Filler() {
                private String topic = "";
                private byte[] encoded = {};

                @Override
                public void append(KafkaEnvelope message) {
                    if (!topic.equals(message.topic())) {
                        topic = message.topic();
                        encoded = topic.getBytes(UTF_8);
                    }
                    appendBytes((BytesColumn) column, encoded);
                }
            };
        }
    }

    record Partition(String name) implements ExtraColumn {
        @Override
        public Type type() {
            return Types.IntegerType.get();
        }

        @Override
        public Filler fillerOf(Column column) {
            return message -> ((IntColumn) column).append(message.partition());
        }
    }

    record Offset(String name) implements ExtraColumn {
        @Override
        public Type type() {
            return Types.LongType.get();
        }

        @Override
        public Filler fillerOf(Column column) {
            return message -> ((LongColumn) column).append(message.offset());
        }
    }

    record Timestamp(String name) implements ExtraColumn {
        private static final long MICROS_PER_MILLI = 1000;
        private static final long MAX_MILLIS = Long.MAX_VALUE / MICROS_PER_MILLI;

        @Override
        public Type type() {
            return Types.TimestampType.withZone();
        }

        @Override
        public Filler fillerOf(Column column) {
            return message -> {
                long millis = message.millis();
                if (millis == KafkaEnvelope.NO_TIMESTAMP) {
                    column.appendNull();
                } else if (millis > MAX_MILLIS || millis < -MAX_MILLIS) {
                    throw new BadRecordException(
                            "the message's timestamp is " + millis + " ms, which is beyond a timestamptz");
                } else {
                    ((LongColumn) column).append(millis * MICROS_PER_MILLI);
                }
            };
        }
    }

    record Headers(String name) implements ExtraColumn {
        @Override
        public Type type() {
            return Types.ListType.ofRequired(
                    1,
                    Types.StructType.of(
                            Types.NestedField.required(2, "key", Types.StringType.get()),
                            Types.NestedField.optional(3, "value", Types.BinaryType.get())));
        }

        @Override
        public Filler fillerOf(Column column) {
            ListColumn lists = (ListColumn) column;
            StructColumn headers = (StructColumn) lists.elements();
            BytesColumn keys = (BytesColumn) headers.fields().get(0);
            BytesColumn values = (BytesColumn) headers.fields().get(1);
            return message -> {
                for (Header header : message.headers()) {
                    appendBytes(keys, header.name().getBytes(UTF_8));
                    appendBytes(values, header.value());
                    headers.endRow();
                }
                lists.endRow();
            };
        }
    }

    private static void appendBytes(BytesColumn column, @Nullable ByteBuffer bytes) {
        if (bytes == null) {
            column.appendNull();
        } else {
            column.append(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
        }
    }

    private static void appendBytes(BytesColumn column, byte @Nullable [] bytes) {
        if (bytes == null) {
            column.appendNull();
        } else {
            column.append(bytes, 0, bytes.length);
        }
    }
}
