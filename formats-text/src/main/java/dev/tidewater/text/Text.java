package dev.tidewater.text;

import dev.tidewater.Format;
import dev.tidewater.PipelineException;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.Encoder;
import dev.tidewater.text.internal.Declaration;
import dev.tidewater.text.internal.Projection;
import dev.tidewater.text.internal.TextDecoder;
import dev.tidewater.text.internal.TextEncoder;
import dev.tidewater.value.Names;
import dev.tidewater.value.Schemas;
import java.util.List;
import java.util.Optional;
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
    private static final String DEFAULT_COLUMN = "value";

    private final Declaration declaration;

    private Text(Declaration declaration) {
        this.declaration = declaration;
    }

    /** Reads each message into one string column, named {@code value}. */
    public static Text utf8() {
        return new Text(Declaration.of(oneString(DEFAULT_COLUMN)));
    }

    /** Names the column. */
    public Text as(String column) {
        if (column.isEmpty()) {
            throw new IllegalArgumentException("The column's name is empty");
        }
        return new Text(Declaration.of(oneString(column)).sizedAs(declaration));
    }

    /**
     * Sets the size above which a message is a bad record. The default is a 32nd of the heap, up to 64 MiB. A Kafka
     * source refuses a message above a 16th of the heap whatever this says.
     */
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

    /** Writes the column of this format's name or, if that is the default and absent, the rows' one string column. */
    @Override
    public Encoder encoder(Schema input) {
        String name = schema().columns().get(0).name();
        if (!name.equals(DEFAULT_COLUMN) || Names.indexOf(input.columns(), name) != Names.ABSENT) {
            return new TextEncoder(declaration, input);
        }
        List<Types.NestedField> strings = input.columns().stream()
                .filter(field -> field.type().equals(Types.StringType.get()))
                .toList();
        if (strings.size() != 1) {
            throw new PipelineException("Text.utf8() writes one string column, but the rows have "
                    + Schemas.describe(input) + ". Name the column with .as(...), or write JSON or CSV.");
        }
        return new TextEncoder(as(strings.get(0).name()).declaration, input);
    }

    /** Reads the message as the value of a single column, such as {@code 42} for a long. */
    @Override
    public Optional<Format> projectedTo(Schema columns) {
        return Projection.ofText(this, declaration, columns);
    }

    @Override
    public String toString() {
        return "Text(" + Schemas.describe(schema()) + ")" + declaration.describeOptions();
    }

    private static Schema oneString(String name) {
        return new Schema(Types.NestedField.optional(1, name, Types.StringType.get()));
    }
}
