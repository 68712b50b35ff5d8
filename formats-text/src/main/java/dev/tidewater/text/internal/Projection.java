package dev.tidewater.text.internal;

import dev.tidewater.Format;
import dev.tidewater.spi.Decoder;
import dev.tidewater.value.Names;
import dev.tidewater.value.Schemas;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** What {@link Format#projectedTo} returns for each text format. It can only be read. */
public abstract class Projection implements Format {
    private static final long serialVersionUID = 1L;

    final Declaration declaration;

    private final Format whole;

    private Projection(Format whole, Declaration declaration) {
        this.whole = whole;
        this.declaration = declaration;
    }

    /** Fields of an object, or a message that is any other JSON value into the only column. */
    public static Optional<Format> ofJson(Format whole, Declaration declaration, Schema columns) {
        return declaration.projectedTo(columns).map(projected -> new OfJson(whole, projected));
    }

    /** The whole message, as the value of the only column. Bytes are left out, as they would be read as base64. */
    public static Optional<Format> ofText(Format whole, Declaration declaration, Schema columns) {
        List<Types.NestedField> fields = columns.columns();
        if (fields.size() != 1
                || fields.get(0).type().isNestedType()
                || isBytes(fields.get(0).type())) {
            return Optional.empty();
        }
        return declaration.projectedTo(columns).map(projected -> new OfText(whole, projected));
    }

    /** Some of the declared fields, since only the declaration says where in a record a name stands. */
    public static Optional<Format> ofCsv(Format whole, Declaration declaration, char separator, Schema columns) {
        List<Types.NestedField> declared = declaration.schema().columns();
        int[] positions = new int[columns.columns().size()];
        boolean plain = positions.length == 1 && declared.size() <= 1;
        for (int i = 0; i < positions.length; i++) {
            Types.NestedField column = columns.columns().get(i);
            positions[i] = plain ? 0 : Names.indexOf(declared, column.name());
            if (positions[i] == Names.ABSENT || column.type().isNestedType()) {
                return Optional.empty();
            }
        }
        return declaration
                .projectedTo(columns)
                .map(projected -> new OfCsv(whole, projected, separator, positions, Math.max(1, declared.size())));
    }

    private static boolean isBytes(Type type) {
        return type.typeId() == Type.TypeID.BINARY || type.typeId() == Type.TypeID.FIXED;
    }

    @Override
    public final Schema schema() {
        return declaration.schema();
    }

    @Override
    public final Optional<Format> projectedTo(Schema columns) {
        return whole.projectedTo(columns);
    }

    @Override
    public final String toString() {
        return whole + ".projectedTo(" + Schemas.describe(schema()) + ")";
    }

    private static final class OfJson extends Projection {
        private static final long serialVersionUID = 1L;

        OfJson(Format whole, Declaration declaration) {
            super(whole, declaration);
        }

        @Override
        public Decoder decoder() {
            return JsonDecoder.projecting(declaration);
        }
    }

    private static final class OfText extends Projection {
        private static final long serialVersionUID = 1L;

        OfText(Format whole, Declaration declaration) {
            super(whole, declaration);
        }

        @Override
        public Decoder decoder() {
            return new TextDecoder(declaration);
        }
    }

    private static final class OfCsv extends Projection {
        private static final long serialVersionUID = 1L;

        private final char separator;
        private final int[] positions;
        private final int width;

        OfCsv(Format whole, Declaration declaration, char separator, int[] positions, int width) {
            super(whole, declaration);
            this.separator = separator;
            this.positions = positions;
            this.width = width;
        }

        @Override
        public Decoder decoder() {
            return new CsvDecoder(declaration, separator, positions, width);
        }
    }
}
