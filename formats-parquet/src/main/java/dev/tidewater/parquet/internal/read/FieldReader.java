package dev.tidewater.parquet.internal.read;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Column;
import dev.tidewater.column.RepeatedColumn;
import dev.tidewater.column.StructColumn;
import dev.tidewater.value.Schemas;
import java.util.List;
import org.apache.parquet.column.ColumnReader;

/** Puts one field's values together from the levels of the file's columns below it. */
abstract class FieldReader {
    final List<ColumnReader> leaves;
    final String path;

    private final int definition;
    private final boolean required;

    private FieldReader(String path, int definition, boolean required, List<ColumnReader> leaves) {
        this.path = path;
        this.definition = definition;
        this.required = required;
        this.leaves = leaves;
    }

    /** Appends the next value. */
    final void read(Column column) {
        if (!leaves.isEmpty() && leaves.get(0).getCurrentDefinitionLevel() >= definition) {
            readPresent(column);
        } else if (required) {
            throw new BadRecordException("field '" + path + "' is null, which it may not be");
        } else {
            skipEmpty();
            column.appendNull();
        }
    }

    abstract void readPresent(Column column);

    /** Every column below a null or an empty list has one entry for it. */
    final void skipEmpty() {
        leaves.forEach(ColumnReader::consume);
    }

    private static List<ColumnReader> leavesOf(List<FieldReader> children) {
        return children.stream().flatMap(child -> child.leaves.stream()).toList();
    }

    /** A field that the file lacks. */
    static final class Absent extends FieldReader {
        Absent(String path, boolean required) {
            super(path, 0, required, List.of());
        }

        @Override
        void readPresent(Column column) {
            throw new IllegalStateException("A field without columns has no values");
        }
    }

    /** A field that is one column of the file. */
    static final class Primitive extends FieldReader {
        private final ColumnReader reader;
        private final Conversions.Conversion conversion;

        Primitive(String path, Shape shape, boolean required, ColumnReader reader, Conversions.Conversion conversion) {
            super(path, shape.definition(), required, List.of(reader));
            this.reader = reader;
            this.conversion = conversion;
        }

        @Override
        void readPresent(Column column) {
            try {
                conversion.append(reader, column);
            } catch (BadRecordException e) {
                throw new BadRecordException("field '" + path + "' is " + e.reason());
            } catch (ArithmeticException e) {
                throw new BadRecordException(
                        "field '" + path + "' is out of the range of " + Schemas.describe(column.type()));
            }
            reader.consume();
        }
    }

    /** A struct, of whose fields the file has at least one. */
    static final class Struct extends FieldReader {
        private final List<FieldReader> fields;

        Struct(String path, Shape shape, boolean required, List<FieldReader> fields) {
            super(path, shape.definition(), required, leavesOf(fields));
            this.fields = fields;
        }

        @Override
        void readPresent(Column column) {
            StructColumn struct = (StructColumn) column;
            for (int i = 0; i < fields.size(); i++) {
                fields.get(i).read(struct.fields().get(i));
            }
            struct.endRow();
        }
    }

    /** A list or a map. */
    static final class Repeated extends FieldReader {
        private final Shape.Repeated shape;
        private final List<FieldReader> children;

        Repeated(String path, Shape.Repeated shape, boolean required, List<FieldReader> children) {
            super(path, shape.definition(), required, leavesOf(children));
            this.shape = shape;
            this.children = children;
        }

        @Override
        void readPresent(Column column) {
            RepeatedColumn entries = (RepeatedColumn) column;
            ColumnReader first = leaves.get(0);
            if (first.getCurrentDefinitionLevel() == shape.definition()) {
                skipEmpty();
            } else {
                do {
                    for (int i = 0; i < children.size(); i++) {
                        children.get(i).read(entries.children().get(i));
                    }
                } while (first.getCurrentRepetitionLevel() == shape.repetition());
            }
            entries.endRow();
        }
    }
}
