package dev.tidewater.kafka.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.BadRecordException;
import dev.tidewater.Format;
import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.ListColumn;
import dev.tidewater.column.LongColumn;
import dev.tidewater.column.RepeatedColumn;
import dev.tidewater.column.StructColumn;
import dev.tidewater.kafka.internal.MessageLayout.Part;
import dev.tidewater.spi.ColumnPicker;
import dev.tidewater.spi.Encoder;
import dev.tidewater.value.Names;
import dev.tidewater.value.Schemas;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/** The parts of one batch's messages that come from its columns. One thread uses it. */
final class MessageColumns {
    private static final long MICROS_PER_MILLI = 1000;
    private static final String VALUE_SCHEMA_ID = "__value_schema_id";
    private static final String KEY_SCHEMA_ID = "__key_schema_id";
    private static final String USER = "The Kafka sink";

    private final Encoder encoder;
    private final @Nullable Encoder keyEncoder;
    private final @Nullable Function<Batch, Column> keySource;
    private final @Nullable ColumnPicker timestampPicker;
    private final @Nullable ColumnPicker partitionPicker;
    private final int headersIndex;
    private final boolean upserts;

    private List<Header> formatHeaders = List.of();
    private @Nullable BytesColumn keys;
    private @Nullable LongColumn timestamps;
    private @Nullable IntColumn partitions;
    private @Nullable RepeatedColumn headers;

    MessageColumns(MessageLayout layout, Schema input) {
        Format format = layout.format();
        if (format == null) {
            throw new PipelineException("No format is given for the Kafka sink. Add one, such as"
                    + " .format(Json.allColumns()) or .format(Text.utf8()).");
        }
        Map<Part, String> names = layout.columns();
        upserts = layout.upsert() != null;
        List<String> upsertKeys = layout.upsert() == null
                ? List.of()
                : ChangeEncoder.keyColumns(layout.upsert().keys(), input);
        encoder = upserts ? new ChangeEncoder(format, input) : format.encoder(input);
        keyEncoder = keyEncoder(layout.keyFormat(), upsertKeys, input);
        keySource = keyEncoder == null ? keyColumn(keyName(layout, upsertKeys), input) : keyEncoder::encode;
        timestampPicker = picker(input, names.get(Part.TIMESTAMP), Types.TimestampType.withZone());
        partitionPicker = picker(input, names.get(Part.PARTITION), Types.IntegerType.get());
        String headersName = names.get(Part.HEADERS);
        headersIndex = headersName == null ? Names.ABSENT : indexOfHeaders(input, headersName);
    }

    /** Turns to a batch, and returns its messages' values. */
    BytesColumn load(Batch batch) {
        keys = keySource == null ? null : (BytesColumn) keySource.apply(batch);
        timestamps = timestampPicker == null ? null : (LongColumn) timestampPicker.pick(batch);
        partitions = partitionPicker == null ? null : (IntColumn) partitionPicker.pick(batch);
        headers = headersIndex == Names.ABSENT
                ? null
                : (RepeatedColumn) batch.columns().get(headersIndex);
        BytesColumn values = encoder.encode(batch);
        formatHeaders = Stream.concat(
                        encoder.headers().stream(), keyEncoder == null ? Stream.empty() : keyEncoder.headers().stream())
                .<Header>map(header -> new RecordHeader(header.name(), header.value()))
                .toList();
        return values;
    }

    /** Adds the headers that the formats need. A relayed schema id is left out where it described other bytes. */
    Iterable<Header> withFormatHeaders(@Nullable Iterable<Header> given) {
        if (given == null) {
            return formatHeaders;
        }
        List<Header> all = new ArrayList<>();
        for (Header header : given) {
            boolean isStale = header.key().equals(VALUE_SCHEMA_ID)
                    || (hasKey() && header.key().equals(KEY_SCHEMA_ID));
            if (!isStale) {
                all.add(header);
            }
        }
        all.addAll(formatHeaders);
        return all;
    }

    boolean hasKey() {
        return keySource != null;
    }

    boolean hasTimestamp() {
        return timestampPicker != null;
    }

    boolean hasPartition() {
        return partitionPicker != null;
    }

    boolean hasHeaders() {
        return headersIndex != Names.ABSENT;
    }

    byte @Nullable [] key(int row) {
        if (upserts && keys != null && keys.isNull(row)) {
            throw new BadRecordException("the key is null, and an upsert needs one");
        }
        return keys == null ? null : bytes(keys, row);
    }

    @Nullable
    Long timestamp(int row) {
        if (timestamps == null || timestamps.isNull(row)) {
            return null;
        }
        if (timestamps.get(row) < 0) {
            throw new BadRecordException(
                    "the timestamp is " + JavaValues.get(timestamps, row) + ", and Kafka has none before 1970");
        }
        return timestamps.get(row) / MICROS_PER_MILLI;
    }

    @Nullable
    Integer partition(int row) {
        return partitions == null || partitions.isNull(row) ? null : partitions.get(row);
    }

    @Nullable
    List<Header> headers(int row) {
        if (headers == null || headers.start(row) == headers.end(row)) {
            return null;
        }
        List<Column> pair =
                headers instanceof ListColumn list ? ((StructColumn) list.elements()).fields() : headers.children();
        List<Header> found = new ArrayList<>();
        for (int i = headers.start(row); i < headers.end(row); i++) {
            byte[] name = bytes((BytesColumn) pair.get(0), i);
            if (name == null) {
                throw new BadRecordException("a header has no name");
            }
            found.add(new RecordHeader(new String(name, UTF_8), bytes((BytesColumn) pair.get(1), i)));
        }
        return found;
    }

    static byte @Nullable [] bytes(BytesColumn column, int row) {
        return column.isNull(row) ? null : Arrays.copyOfRange(column.bytes(), column.start(row), column.end(row));
    }

    private static @Nullable Encoder keyEncoder(@Nullable Format format, List<String> upsertKeys, Schema input) {
        if (format == null) {
            return null;
        }
        return upsertKeys.isEmpty() ? format.encoder(input) : ChangeEncoder.ofKey(format, upsertKeys, input);
    }

    private static @Nullable String keyName(MessageLayout layout, List<String> upsertKeys) {
        String chosen = layout.columns().get(Part.KEY);
        if (layout.upsert() == null) {
            return chosen;
        }
        List<String> named = layout.upsert().keys();
        if (chosen != null && !named.isEmpty() && !named.equals(List.of(chosen))) {
            throw new PipelineException(
                    "The key is both " + named + ", by upsert, and '" + chosen + "', by keyFrom. Leave one out.");
        }
        return chosen == null ? ChangeEncoder.onlyKeyColumn(upsertKeys) : chosen;
    }

    private static @Nullable Function<Batch, Column> keyColumn(@Nullable String name, Schema input) {
        if (name == null) {
            return null;
        }
        Type type = input.columns().get(ColumnPicker.indexOf(input, name, USER)).type();
        return new ColumnPicker(input, name, isBytes(type) ? type : Types.StringType.get(), USER)::pick;
    }

    private static @Nullable ColumnPicker picker(Schema input, @Nullable String name, Type type) {
        return name == null ? null : new ColumnPicker(input, name, type, USER);
    }

    private static int indexOfHeaders(Schema input, String name) {
        int index = ColumnPicker.indexOf(input, name, USER);
        Type type = input.columns().get(index).type();
        Type entry = type.isListType() ? type.asListType().elementType() : type;
        List<Types.NestedField> pair = (type.isListType() ? entry.isStructType() : type.isMapType())
                ? entry.asNestedType().fields()
                : List.of();
        if (pair.size() != 2
                || pair.get(0).type().typeId() != Type.TypeID.STRING
                || !isBytes(pair.get(1).type())) {
            throw new PipelineException(
                    "Column '" + name + "' is a " + Schemas.describe(type) + ", and headers are a"
                            + " map<string, binary> or a list<struct<key: string, value: binary>>, or the same with string values.");
        }
        return index;
    }

    private static boolean isBytes(Type type) {
        return switch (type.typeId()) {
            case STRING, BINARY, FIXED -> true;
            default -> false;
        };
    }
}
