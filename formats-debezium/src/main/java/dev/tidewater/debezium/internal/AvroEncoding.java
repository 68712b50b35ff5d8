package dev.tidewater.debezium.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.Format;
import dev.tidewater.avro.Avro;
import dev.tidewater.column.Column;
import dev.tidewater.column.StructColumn;
import dev.tidewater.registry.SchemaRegistry;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.Envelope;
import dev.tidewater.spi.Learner;
import dev.tidewater.spi.OutgrownSchemaException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Events in Avro. The registry's format reads and learns whole events, and the rows are taken out of those. */
public final class AvroEncoding implements Encoding {
    private static final long serialVersionUID = 1L;

    private final Format format;

    public AvroEncoding(SchemaRegistry registry) {
        format = Avro.from(registry);
    }

    @Override
    public Learner learner(String learned, Options options) {
        return format.learner(learned);
    }

    @Override
    public List<Types.NestedField> columns(String learned, Options options) {
        Type after = format.knowing(learned).schema().asStruct().fieldType("after");
        if (after == null || !after.isStructType()) {
            return List.of();
        }
        Schema declared = options.declared();
        return declared != null
                ? declared.columns()
                : after.asStructType().fields().stream()
                        .map(Types.NestedField::asOptional)
                        .toList();
    }

    @Override
    public Events events(String learned, Options options, Target table, Target source) {
        return new AvroEvents(format.knowing(learned), table, source);
    }

    @Override
    public Keys keys(Options options, Target key) {
        return new AvroKeys(format.forKeys(), key);
    }

    @Override
    public String toString() {
        return "avro(" + format + ")";
    }

    private static final class AvroEvents implements Events {
        private final Schema schema;
        private final Decoder decoder;
        private final @Nullable Column op;
        private final @Nullable Column status;
        private final Image before;
        private final Image after;
        private final List<Mover> source;

        private record Image(@Nullable Column struct, List<Mover> movers) {}

        AvroEvents(Format events, Target table, Target sourceBlock) {
            schema = events.schema();
            decoder = events.decoder();
            op = column("op");
            status = column("status");
            before = imageOf(column("before"), table);
            after = imageOf(column("after"), table);
            source = SourceFields.movers(column("source"), sourceBlock);
        }

        @Override
        public byte read(byte[] bytes, int from, int to, @Nullable Envelope envelope) {
            decoder.clear();
            if (envelope == null) {
                decoder.decode(bytes, from, to - from);
            } else {
                decoder.decode(bytes, from, to - from, envelope);
            }
            return Operations.of(op, status);
        }

        @Override
        public @Nullable List<Mover> image(boolean isBefore) {
            Image image = isBefore ? before : after;
            Column struct = image.struct();
            return struct == null || struct.isNull(0) ? null : image.movers();
        }

        @Override
        public List<Mover> source() {
            return source;
        }

        @Override
        public long skippedFields() {
            return after.struct() instanceof StructColumn struct
                    ? struct.fields().size() - after.movers().size()
                    : 0;
        }

        private @Nullable Column column(String name) {
            Types.NestedField field = schema.asStruct().field(name);
            return field == null ? null : decoder.columns().get(schema.columns().indexOf(field));
        }

        private static Image imageOf(@Nullable Column column, Target table) {
            return column instanceof StructColumn row
                    ? new Image(
                            row, table.from(row.type().asStructType().fields(), row.fields(), "", Conversions::casting))
                    : new Image(null, List.of());
        }
    }

    /** Keys are read as their own schema has them, and it is looked at again whenever one does not fit the last. */
    private static final class AvroKeys implements Keys {
        private final Format format;
        private final Target target;
        private Decoder decoder;
        private List<String> names = List.of();
        private List<Mover> movers = List.of();

        AvroKeys(Format format, Target target) {
            this.format = format;
            this.target = target;
            decoder = format.decoder();
        }

        @Override
        public List<String> names(Envelope envelope) {
            ByteBuffer key = Objects.requireNonNull(envelope.key());
            int from = key.arrayOffset() + key.position();
            try {
                if (!fits(key.array(), from, key.remaining(), envelope)) {
                    Learner learner = format.learner("");
                    learner.observe(key.array(), from, key.remaining(), envelope);
                    use(format.knowing(learner.learned()));
                    decoder.decode(key.array(), from, key.remaining(), envelope);
                }
                return names;
            } catch (BadRecordException | OutgrownSchemaException notAvro) {
                return List.of();
            }
        }

        @Override
        public List<Mover> image() {
            return movers;
        }

        private boolean fits(byte[] key, int from, int length, Envelope envelope) {
            decoder.clear();
            try {
                decoder.decode(key, from, length, envelope);
            } catch (OutgrownSchemaException e) {
                return false;
            }
            for (Column column : decoder.columns()) {
                if (column.isNull(0)) {
                    return false;
                }
            }
            return true;
        }

        private void use(Format known) {
            List<Types.NestedField> fields = known.schema().columns();
            decoder = known.decoder();
            names = fields.stream().map(Types.NestedField::name).sorted().toList();
            movers = target.from(fields, decoder.columns(), "", Conversions::casting);
        }
    }
}
