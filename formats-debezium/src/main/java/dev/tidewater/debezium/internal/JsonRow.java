package dev.tidewater.debezium.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.Format;
import dev.tidewater.column.Column;
import dev.tidewater.debezium.DecimalHandling;
import dev.tidewater.registry.spi.ConnectType;
import dev.tidewater.spi.Decoder;
import dev.tidewater.text.Json;
import dev.tidewater.value.Names;
import dev.tidewater.value.ValueParser;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Reads the JSON of one row or key. The JSON decoder does all but the decimals, which it leaves as text. */
final class JsonRow {
    // As a connector writes a timestamp's two infinities, with a zone and without.
    private static final Pattern INFINITY = Pattern.compile("\"-?infinity\"|9223372036825200000|-9223372036832400000");

    private final Decoder decoder;
    private final Schema written;
    private List<Mover> movers;
    private byte[] bytes = {};
    private int from;
    private int to;

    JsonRow(Format format, Target target, Mover.Leaves leaves) {
        this(format);
        movers = target.from(written.columns(), decoder.columns(), "", leaves);
    }

    private JsonRow(Format format) {
        decoder = format.decoder();
        written = format.schema();
        movers = List.of();
    }

    /** For rows of this struct. */
    static JsonRow embedded(ConnectSchema struct, Target target, Options options) {
        Plan plan = new Plan(options.declared() != null, DecimalHandling.PRECISE);
        Type written = plan.asWritten(struct, Types.StructType.of(target.fields()), "");
        return plan.reader(written, target);
    }

    /** For rows without a schema, whose types are those of the columns. */
    static JsonRow declared(Target target, Options options) {
        Plan plan = new Plan(true, options.decimals());
        ConnectSchema struct = assumed("", Types.StructType.of(target.fields()), "", options.epochs());
        return plan.reader(plan.asWritten(struct, Types.StructType.of(target.fields()), ""), target);
    }

    List<Mover> read(byte[] json, int start, int end) {
        bytes = json;
        from = start;
        to = end;
        decoder.clear();
        try {
            decoder.decode(json, start, end - start);
        } catch (BadRecordException e) {
            throw INFINITY.matcher(e.reason()).find()
                    ? new BadRecordException(e.reason() + ". It stands for PostgreSQL's infinity, which no date or"
                            + " timestamp holds. With columns(...), declare the column as the long or string that the"
                            + " event has")
                    : e;
        }
        return movers;
    }

    long skippedFields() {
        return decoder.skippedFields();
    }

    /** The schema that a connector would have embedded for a declared type. */
    private static ConnectSchema assumed(String name, Type type, String path, Map<String, ChronoUnit> epochs) {
        if (type instanceof Types.DecimalType decimal) {
            return new ConnectSchema(name, type, null, true, decimal.scale(), List.of());
        }
        List<ConnectSchema> children = type.isPrimitiveType()
                ? List.of()
                : type.asNestedType().fields().stream()
                        .map(field -> assumed(field.name(), field.type(), within(path, field.name()), epochs))
                        .toList();
        ChronoUnit unit = epochs.getOrDefault(path, type.typeId() == Type.TypeID.DATE ? ChronoUnit.DAYS : null);
        return new ConnectSchema(name, type, unit == null ? null : new ConnectType(type, unit), false, 0, children);
    }

    private static String within(String path, String name) {
        return path.isEmpty() ? name : path + "." + name;
    }

    /** Tells whether a field of the last row is in quotes, which its text no longer shows: only then is it bytes. */
    private BooleanSupplier quotes(String path) {
        Types.StructType alone =
                bytesAt(written.asStruct(), written.findField(path).fieldId()).asStructType();
        Decoder strict = JsonEncoding.reading(new Schema(alone.fields()));
        return () -> {
            try {
                strict.clear();
                strict.decode(bytes, from, to - from);
                return true;
            } catch (BadRecordException bare) {
                return false;
            }
        };
    }

    /** The way to one field, which is binary. */
    private static Type bytesAt(Type type, int id) {
        if (type.isPrimitiveType()) {
            return Types.BinaryType.get();
        }
        if (type instanceof Types.ListType list) {
            return Types.ListType.ofOptional(list.elementId(), bytesAt(list.elementType(), id));
        }
        if (type instanceof Types.MapType map) {
            return Types.MapType.ofOptional(map.keyId(), map.valueId(), map.keyType(), bytesAt(map.valueType(), id));
        }
        Types.NestedField field = type.asStructType().fields().stream()
                .filter(child -> TypeUtil.indexById(Types.StructType.of(child)).containsKey(id))
                .findFirst()
                .orElseThrow();
        return Types.StructType.of(
                Types.NestedField.optional(field.fieldId(), field.name(), bytesAt(field.type(), id)));
    }

    /** Works out as what type each field is to be read, by the paths of the columns that they go to. */
    private static final class Plan {
        private final Map<String, ChronoUnit> epochs = new HashMap<>();
        private final Map<String, Integer> scales = new HashMap<>();
        private final Set<String> isoTexts = new HashSet<>();
        private final boolean declared;
        private final @Nullable DecimalHandling decimals;

        Plan(boolean declared, @Nullable DecimalHandling decimals) {
            this.declared = declared;
            this.decimals = decimals;
        }

        Type asWritten(ConnectSchema schema, Type wanted, String path) {
            if (schema.isDecimal()) {
                scales.put(path, schema.scale());
                return Types.StringType.get();
            }
            ConnectType meaning = schema.meaning();
            if (meaning != null) {
                // A column that is declared as the number or text gets it as it is, infinities and all.
                if (declared && !ValueParser.isTemporal(wanted) && Widening.holds(wanted, schema.plain())) {
                    return schema.plain();
                }
                if (schema.isIsoText()) {
                    isoTexts.add(path);
                    return Types.StringType.get();
                }
                if (meaning.unit() != null) {
                    epochs.put(path, meaning.unit());
                }
                return meaning.type();
            }
            Type plain = schema.plain();
            if (plain.isPrimitiveType() || plain.typeId() != wanted.typeId()) {
                return plain;
            }
            List<Types.NestedField> fields = wanted.asNestedType().fields();
            List<ConnectSchema> children = new ArrayList<>();
            List<Type> types = new ArrayList<>();
            for (int i = 0; i < fields.size(); i++) {
                String name = fields.get(i).name();
                int index = plain.isStructType()
                        ? Names.indexOf(plain.asStructType().fields(), name)
                        : i;
                if (index != Names.ABSENT) {
                    ConnectSchema child = schema.children().get(index);
                    children.add(child.named(name));
                    types.add(asWritten(child, fields.get(i).type(), within(path, name)));
                }
            }
            return types.isEmpty() ? plain : ConnectSchema.nested(plain, children, types);
        }

        JsonRow reader(Type written, Target target) {
            if (!written.isStructType()) {
                throw new BadRecordException("the embedded schema is not that of a struct with fields");
            }
            Json json =
                    Json.of(new Schema(Layout.numbered(written.asStructType().fields())));
            for (Map.Entry<String, ChronoUnit> epoch : epochs.entrySet()) {
                json = json.epoch(epoch.getKey(), epoch.getValue());
            }
            JsonRow row = new JsonRow(json);
            row.movers = target.from(
                    row.written.columns(), row.decoder.columns(), "", (from, to, path) -> leaf(from, to, path, row));
            return row;
        }

        private Mover leaf(Column from, Column to, String path, JsonRow row) {
            Integer scale = scales.get(path);
            if (scale != null && to.type().isPrimitiveType()) {
                return new DecimalMover(from, to, path, scale, decimals, row.quotes(path));
            }
            return declared || isoTexts.contains(path)
                    ? Conversions.casting(from, to, path)
                    : Conversions.widening(from, to, path);
        }
    }
}
