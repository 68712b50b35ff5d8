package dev.tidewater.debezium.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.MapColumn;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.Envelope;
import dev.tidewater.value.Schemas;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Reads keys that are JSON objects, with or without embedded schemas. */
final class JsonKeys implements Encoding.Keys {
    private static final byte[] OPEN = "{\"key\":".getBytes(UTF_8);
    private static final byte[] CLOSE = {'}'};

    private final Options options;
    private final Target target;
    private final Unwrapper<Version> keys;
    // Only a field can be read as a map, so a key is put into an object first.
    private final Decoder asMap = JsonEncoding.reading(Schemas.parse("key map<string,string>"));
    private final BytesColumn wrapped = (BytesColumn) Column.of(Types.BinaryType.get());
    private byte[] lastSpelling = {};
    private List<String> lastNames = List.of();
    private @Nullable Version embedded;
    private @Nullable JsonRow schemaless;

    private record Version(List<String> names, JsonRow row) {}

    JsonKeys(Options options, Target target) {
        this.options = options;
        this.target = target;
        keys = new Unwrapper<>(schema -> new Version(
                schema.children().stream().map(ConnectSchema::field).sorted().toList(),
                JsonRow.embedded(schema, target, options)));
    }

    @Override
    public List<String> names(Envelope envelope) {
        ByteBuffer key = Objects.requireNonNull(envelope.key());
        int from = key.arrayOffset() + key.position();
        try {
            embedded = keys.open(key.array(), from, from + key.remaining());
            return embedded != null ? embedded.names() : membersOfPayload();
        } catch (BadRecordException notAnObject) {
            return List.of();
        }
    }

    @Override
    public List<Mover> image() {
        if (embedded != null) {
            return embedded.row().read(keys.bytes, keys.from, keys.to);
        }
        if (schemaless == null) {
            schemaless = JsonRow.declared(target, options);
        }
        return schemaless.read(keys.bytes, keys.from, keys.to);
    }

    private List<String> membersOfPayload() {
        int end = wrapped.writeAt(0, OPEN, 0, OPEN.length);
        end = wrapped.writeAt(end, keys.bytes, keys.from, keys.to);
        end = wrapped.writeAt(end, CLOSE, 0, CLOSE.length);
        asMap.clear();
        asMap.decode(wrapped.bytes(), 0, end);
        BytesColumn names = (BytesColumn) ((MapColumn) asMap.columns().get(0)).keys();
        if (names.size() != lastNames.size()
                || !Arrays.equals(names.bytes(), 0, names.nextStart(), lastSpelling, 0, lastSpelling.length)) {
            lastSpelling = Arrays.copyOf(names.bytes(), names.nextStart());
            lastNames = IntStream.range(0, names.size())
                    .mapToObj(row -> String.valueOf(JavaValues.get(names, row)))
                    .sorted()
                    .toList();
        }
        return lastNames.contains("") ? List.of() : lastNames;
    }
}
