package dev.tidewater.text;

import dev.tidewater.Format;
import dev.tidewater.spi.Decoder;
import dev.tidewater.text.internal.Declaration;
import dev.tidewater.text.internal.TextDecoder;
import dev.tidewater.value.Schemas;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/**
 * Messages that are each one string, kept byte for byte. One that is not valid UTF-8 is a bad record.
 *
 * <pre>{@code
 * Text.utf8().as("topic_message")
 * }</pre>
 */
public final class Text implements Format {
    private static final long serialVersionUID = 1L;

    private final Declaration declaration;

    private Text(Declaration declaration) {
        this.declaration = declaration;
    }

    /** Reads each message into one string column, named {@code value}. */
    public static Text utf8() {
        return new Text(Declaration.of(oneString("value")));
    }

    /** Names the column. */
    public Text as(String column) {
        if (column.isEmpty()) {
            throw new IllegalArgumentException("The column's name is empty");
        }
        return new Text(Declaration.of(oneString(column)).withMaxMessageBytes(declaration.maxMessageBytes()));
    }

    /** Sets the size above which a message is a bad record. The default is 64 MiB. */
    public Text maxMessageBytes(int bytes) {
        return new Text(declaration.withMaxMessageBytes(bytes));
    }

    @Override
    public Schema schema() {
        return declaration.schema();
    }

    @Override
    public Decoder decoder() {
        return new TextDecoder(declaration);
    }

    @Override
    public String toString() {
        return "Text(" + Schemas.describe(schema()) + ")" + declaration.describeOptions();
    }

    private static Schema oneString(String name) {
        return new Schema(Types.NestedField.optional(1, name, Types.StringType.get()));
    }
}
