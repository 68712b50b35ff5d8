package dev.tidewater.avro.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.avro.internal.Node.Kind;
import dev.tidewater.column.Column;
import dev.tidewater.registry.spi.MessageType;
import dev.tidewater.registry.spi.RegistryFormat;
import dev.tidewater.registry.spi.SchemaText;
import dev.tidewater.spi.ColumnPicker;
import dev.tidewater.spi.Encoder;
import dev.tidewater.value.Schemas;
import java.util.List;
import java.util.Map;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A parsed Avro schema. */
public final class AvroType implements MessageType {
    private static final String PLAIN_COLUMN = "value";

    private final Node root;
    private final Map<Integer, Planner.Member> members;
    private final boolean registered;

    private AvroType(Schema schema, boolean registered) {
        Planner planner = new Planner();
        this.root = planner.plan(schema, 0);
        this.members = planner.members;
        this.registered = registered;
    }

    /**
     * Parses a schema as leniently as producers do.
     *
     * @param registered whether its messages follow a registry's rules
     */
    public static AvroType parse(SchemaText text, boolean registered) {
        Schema schema;
        try {
            Schema.Parser parser = new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
            text.dependencies().values().forEach(parser::parse);
            schema = parser.parse(text.text());
        } catch (RuntimeException e) {
            // The library reports some mistakes with exceptions that are not its own.
            throw new IllegalArgumentException("Not a valid Avro schema: " + e.getMessage(), e);
        } catch (StackOverflowError e) {
            // It follows references to names by recursion, with no bound.
            throw new IllegalArgumentException("The Avro schema is nested over " + Schemas.MAX_DEPTH + " deep", e);
        }
        return new AvroType(schema, registered);
    }

    @Override
    public String name() {
        return root.schema().getFullName();
    }

    @Override
    public Types.StructType row() {
        List<Types.NestedField> fields = isPlainValue()
                ? List.of(Types.NestedField.required(0, PLAIN_COLUMN, root.type()))
                : root.type().asStructType().fields();
        return Types.StructType.of(
                root.isNullable()
                        ? fields.stream().map(Types.NestedField::asOptional).toList()
                        : fields);
    }

    @Override
    public boolean isPlainValue() {
        return root.kind() == Kind.NULL || !root.type().isStructType();
    }

    @Override
    public List<String> aliases(int fieldId) {
        Planner.Member member = members.get(fieldId);
        return member == null ? List.of() : List.copyOf(member.field().aliases());
    }

    @Override
    public @Nullable Column defaultValue(int fieldId) {
        Planner.Member member = members.get(fieldId);
        return member != null && member.field().hasDefaultValue()
                ? Defaults.decoded(member.field(), member.node())
                : null;
    }

    @Override
    public RowReader reader(@Nullable Column[] columns) {
        Reader reader = isPlainValue()
                ? Readers.named(PLAIN_COLUMN, Readers.of(root, columns[0]))
                : Readers.ofFields(root, columns);
        Input in = new Input();
        RowReader datums = (bytes, from, to) -> {
            in.open(bytes, from, to);
            try {
                reader.read(in);
                if (in.at != to) {
                    throw new Misfit("has " + (to - in.at) + " bytes after its last field");
                }
            } catch (Misfit e) {
                boolean framed = !registered && to - from > Integer.BYTES && bytes[from] == 0 && bytes[from + 1] == 0;
                throw new BadRecordException(e.reason()
                        + (framed ? ". It starts as a registry's messages do, which Avro.from(registry) reads." : ""));
            }
            return 0;
        };
        return isRawBytes() ? withLength(datums) : datums;
    }

    @Override
    public Encoder encoder(org.apache.iceberg.Schema input) {
        org.apache.iceberg.Schema written = RegistryFormat.columnsOf(this);
        if (!isPlainValue()) {
            return new AvroEncoder(
                    written, input, false, columns -> Writers.ofFields(root, input.columns(), columns, ""));
        }
        int index = input.columns().size() == 1 ? 0 : ColumnPicker.indexOf(input, PLAIN_COLUMN, "Avro");
        Types.NestedField field = input.columns().get(index);
        return new AvroEncoder(
                written,
                input,
                isRawBytes(),
                columns -> Writers.named(
                        field.name(), Writers.of(root, field.type(), columns.get(index), field.name() + ".")));
    }

    private static RowReader withLength(RowReader datums) {
        Output sized = new Output();
        return (bytes, from, to) -> {
            sized.clear();
            sized.writeSized(bytes, from, to);
            sized.endMessage();
            return datums.read(sized.messages.bytes(), 0, sized.messages.end(0));
        };
    }

    /** Under a registry, a message whose whole schema is bytes is just those bytes, with no length. */
    private boolean isRawBytes() {
        return registered && root.schema().getType() == Schema.Type.BYTES;
    }
}
