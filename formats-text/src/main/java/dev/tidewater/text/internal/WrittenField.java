package dev.tidewater.text.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.value.ValueWriter;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** A field of the schema, at any depth, as one encoder writes it. Its errors name its path. */
class WrittenField {
    private final String path;
    private final boolean required;
    /** Writes a primitive field's values. For a nested field it is never called. */
    private final ValueWriter writer;

    WrittenField(Declaration declaration, String path, Types.NestedField field) {
        Declaration.Spelling spelling = declaration.spellings().get(field.fieldId());
        Type textType = field.type().isNestedType() ? Types.StringType.get() : field.type();
        this.path = path;
        this.required = field.isRequired();
        this.writer = spelling == null ? ValueWriter.of(textType) : spelling.writer(textType);
    }

    final boolean isNull(Column column, int row) {
        boolean isNull = column.isNull(row);
        if (isNull && required) {
            throw is("null, but is declared not null");
        }
        return isNull;
    }

    final int write(Column column, int row, BytesColumn text, int at) {
        try {
            return writer.write(column, row, text, at);
        } catch (BadRecordException e) {
            throw is(e.reason());
        }
    }

    final BadRecordException is(String what) {
        return new BadRecordException("field '" + path + "' is " + what);
    }
}
