package dev.tidewater.registry.internal;

import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.registry.internal.Client.Registration;
import dev.tidewater.registry.spi.MessageType;
import dev.tidewater.registry.spi.SchemaText;
import dev.tidewater.spi.ColumnPicker;
import dev.tidewater.spi.Encoder;
import dev.tidewater.spi.Header;
import dev.tidewater.value.Names;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Gives each payload its schema's id. It first asks the registry when there are rows to write. */
public final class FramedEncoder implements Encoder {
    private final Versions versions;
    private final Schema schema;
    private final Supplier<Resolved> resolver;
    private final BytesColumn messages = (BytesColumn) Column.of(Types.BinaryType.get());
    private @Nullable Resolved resolved;

    private FramedEncoder(Versions versions, Schema schema, Supplier<Resolved> resolver) {
        this.versions = versions;
        this.schema = schema;
        this.resolver = resolver;
    }

    /** Writes with this schema. */
    public static Encoder of(
            Versions versions, @Nullable String topic, Schema input, SchemaText schema, List<Integer> indexes) {
        MessageType type = parse(versions, schema, indexes);
        Encoder payloads = type.encoder(input);
        return new FramedEncoder(versions, payloads.schema(), () -> {
            Registration registration = Client.of(versions.settings())
                    .register(
                            subject(versions, topic, type.name()),
                            versions.language().schemaType(),
                            schema,
                            versions.settings().writing().register());
            return new Resolved(payloads::encode, frame(versions, registration, indexes));
        });
    }

    /** Writes these of the input's columns with the subject's latest schema. */
    public static Encoder ofLatest(Versions versions, @Nullable String topic, Schema input, Schema wanted) {
        if (versions.settings().writing().subject().contains("{record}")) {
            throw new PipelineException("The latest version is found by its subject, which cannot hold {record}");
        }
        int[] places = wanted.columns().stream()
                .mapToInt(column -> ColumnPicker.indexOf(input, column.name(), versions.language()))
                .toArray();
        Schema rows =
                new Schema(Arrays.stream(places).mapToObj(input.columns()::get).toList());
        return new FramedEncoder(versions, rows, () -> {
            Registration latest = Client.of(versions.settings())
                    .latest(subject(versions, topic, ""), versions.language().schemaType());
            List<Integer> indexes = versions.firstMessage();
            MessageType type = parse(versions, latest.schema(), indexes);
            // A key is meant to hold only some of the columns.
            if (!versions.keys()) {
                requireFields(type, rows, subject(versions, topic, ""));
            }
            Encoder payloads = type.encoder(rows);
            return new Resolved(
                    batch -> payloads.encode(batch.with(
                            rows,
                            Arrays.stream(places).mapToObj(batch.columns()::get).toList())),
                    frame(versions, latest, indexes));
        });
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public BytesColumn encode(Batch batch) {
        messages.clear();
        if (batch.size() == 0) {
            return messages;
        }
        if (resolved == null) {
            resolved = resolver.get();
        }
        BytesColumn payloads = resolved.payloads().apply(batch);
        if (versions.settings().writing().idInHeader()) {
            return payloads;
        }
        byte[] frame = resolved.frame();
        for (int row = 0; row < payloads.size(); row++) {
            if (payloads.isNull(row)) {
                messages.appendNull();
            } else {
                int at = messages.writeAt(messages.nextStart(), frame, 0, frame.length);
                messages.endRow(messages.writeAt(at, payloads.bytes(), payloads.start(row), payloads.end(row)));
            }
        }
        return messages;
    }

    @Override
    public List<Header> headers() {
        return resolved != null && versions.settings().writing().idInHeader()
                ? List.of(new Header(versions.header(), resolved.frame()))
                : List.of();
    }

    private static void requireFields(MessageType type, Schema rows, String subject) {
        boolean anyName = type.isPlainValue() && rows.columns().size() == 1;
        requireFields(
                anyName ? type.row().fields().get(0).type() : type.row(),
                anyName ? rows.columns().get(0).type() : rows.asStruct(),
                "",
                subject);
    }

    // Where the kinds differ, the language either holds the whole value or refuses it.
    private static void requireFields(Type written, Type given, String path, String subject) {
        if (given.isPrimitiveType() || given.typeId() != written.typeId()) {
            return;
        }
        List<Types.NestedField> fields = written.asNestedType().fields();
        for (Types.NestedField column : given.asNestedType().fields()) {
            String inner = Merger.join(path, column.name());
            int index = Names.indexOf(fields, column.name());
            if (index == Names.ABSENT) {
                throw new PipelineException("The latest version of '" + subject + "' has no field '" + inner
                        + "'. Drop that column, or register a version that has it.");
            }
            requireFields(fields.get(index).type(), column.type(), inner, subject);
        }
    }

    private static MessageType parse(Versions versions, SchemaText schema, List<Integer> indexes) {
        try {
            return versions.language().parse(schema, indexes);
        } catch (IllegalArgumentException e) {
            throw new PipelineException(versions.language() + " cannot write these rows: " + e.getMessage(), e);
        }
    }

    private static String subject(Versions versions, @Nullable String topic, String record) {
        String subject = versions.settings().writing().subject();
        if (topic == null && subject.contains("{topic}")) {
            throw new PipelineException(
                    "Subject '" + subject + "' needs a topic. Name one with SchemaRegistry.subject.");
        }
        return subject.replace("{part}", versions.part())
                .replace("{record}", record)
                .replace("{topic}", topic == null ? "" : topic);
    }

    private static byte[] frame(Versions versions, Registration registration, List<Integer> indexes) {
        boolean inHeader = versions.settings().writing().idInHeader();
        return new SchemaId(registration.id(), inHeader ? registration.guid() : null, indexes).toBytes();
    }

    private record Resolved(Function<Batch, BytesColumn> payloads, byte[] frame) {}
}
