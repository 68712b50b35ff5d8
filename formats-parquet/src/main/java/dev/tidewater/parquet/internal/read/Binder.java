package dev.tidewater.parquet.internal.read;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.FileInput;
import dev.tidewater.value.Names;
import dev.tidewater.value.Schemas;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;

/**
 * Matches the fields of a schema with those of a file, by name, and loads the chunks of a row group that they need.
 *
 * @param isProjection whether the user declared the schema. The file may then have more fields, and otherwise fewer.
 */
record Binder(FileInput file, Footer footer, RowGroup group, GroupMemory memory, boolean isProjection) {
    FieldReader rows(Types.StructType schema) throws IOException {
        return struct("", footer.root(), schema, true);
    }

    FieldReader field(String path, Shape shape, Types.NestedField field) throws IOException {
        Type target = field.type();
        if (shape instanceof Shape.Struct struct && target.isStructType()) {
            return struct(path, struct, target.asStructType(), field.isRequired());
        } else if (shape instanceof Shape.Repeated repeated
                && (repeated.children().size() == 1 ? target.isListType() : target.isMapType())) {
            List<FieldReader> children = new ArrayList<>();
            for (Types.NestedField child : target.asNestedType().fields()) {
                children.add(
                        field(path + "." + child.name(), repeated.children().get(children.size()), child));
            }
            return new FieldReader.Repeated(path, repeated, field.isRequired(), children);
        } else if (shape instanceof Shape.Primitive leaf && Conversions.canRead(leaf.type(), target)) {
            Conversions.Conversion conversion = Conversions.of(leaf.element(), target, footer.hybridCalendar());
            return new FieldReader.Primitive(path, leaf, field.isRequired(), open(leaf), conversion);
        }
        throw Footer.refusal(
                file,
                "field '" + path + "' is a " + Schemas.describe(shape.type()) + ", which cannot be read as a "
                        + Schemas.describe(target));
    }

    private FieldReader struct(String path, Shape.Struct shape, Types.StructType target, boolean required)
            throws IOException {
        String prefix = path.isEmpty() ? "" : path + ".";
        List<Types.NestedField> fields = target.fields();
        Shape[] matched = new Shape[fields.size()];
        ToIntFunction<String> indexes = Names.indexesOf(fields);
        for (Shape child : shape.fields()) {
            int index = indexes.applyAsInt(child.name());
            if (index == Names.ABSENT && !isProjection) {
                throw Footer.refusal(
                        file,
                        "it has a field '" + prefix + child.name() + "', which no file had when the"
                                + " pipeline started. Start it again to take the field in");
            } else if (index != Names.ABSENT && matched[index] != null) {
                throw Footer.refusal(file, "it has two fields that '" + prefix + child.name() + "' could mean");
            } else if (index != Names.ABSENT) {
                matched[index] = child;
            }
        }
        List<FieldReader> readers = new ArrayList<>();
        for (int i = 0; i < matched.length; i++) {
            String name = prefix + fields.get(i).name();
            if (matched[i] == null && isProjection) {
                throw lacks("field '" + name + "'", shape);
            }
            readers.add(
                    matched[i] == null
                            ? new FieldReader.Absent(name, fields.get(i).isRequired())
                            : field(name, matched[i], fields.get(i)));
        }
        FieldReader struct = new FieldReader.Struct(path, shape, required, readers);
        if (struct.leaves.isEmpty()) {
            throw lacks("column in '" + shape.name() + "'", shape);
        }
        return struct;
    }

    private PipelineException lacks(String what, Shape.Struct shape) {
        return Footer.refusal(
                file,
                "it has no " + what + ". It has "
                        + shape.fields().stream().map(Shape::name).toList());
    }

    private ColumnReader open(Shape.Primitive leaf) throws IOException {
        SchemaElement element = leaf.element();
        PrimitiveTypeName physical = switch (element.type) {
            case BYTE_ARRAY -> PrimitiveTypeName.BINARY;
            default -> PrimitiveTypeName.valueOf(element.type.name());
        };
        ColumnDescriptor column = new ColumnDescriptor(
                new String[] {leaf.name()},
                new PrimitiveType(Repetition.OPTIONAL, physical, element.type_length, leaf.name()),
                leaf.repetition(),
                leaf.definition());
        // Values are pulled from the reader, so the converter is never called.
        return new ColumnReaderImpl(
                column,
                new ChunkPages(file, group.columns.get(leaf.chunk()), memory),
                new PrimitiveConverter() {},
                null);
    }
}
