package dev.tidewater.internal.transform;

import dev.tidewater.Transform;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.internal.expression.Family;
import dev.tidewater.internal.expression.Formula;
import dev.tidewater.internal.expression.Texts;
import dev.tidewater.spi.Stage;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** Replaces a column by the HMAC-SHA-256 of its text or bytes, in hexadecimal. It is no record, which would print the key. */
public final class Mask implements Transform {
    private static final long serialVersionUID = 1L;
    private static final String ALGORITHM = "HmacSHA256";

    private final String column;
    private final byte[] key;

    public Mask(String column, byte[] key) {
        if (key.length == 0) {
            throw new IllegalArgumentException("The key that masks '" + column + "' is empty");
        }
        this.column = Objects.requireNonNull(column, "column");
        this.key = key.clone();
    }

    String column() {
        return column;
    }

    @Override
    public Stage bind(Schema input) {
        List<Types.NestedField> fields = new ArrayList<>(input.columns());
        int index = Formula.quoting(toString(), () -> Formula.indexOf(fields, column));
        Types.NestedField field = fields.get(index);
        String plainType = Family.of(field.type()) == Family.BINARY ? "binary" : "string";
        Formula plain = Formula.quoting(toString(), () -> Formula.cast(column, plainType, input));
        Types.NestedField text = Types.NestedField.optional(field.fieldId(), field.name(), Types.StringType.get());
        fields.set(index, field.isRequired() ? text.asRequired() : text);
        Schema schema = Projection.schemaOf(fields);
        Mac mac = newMac();
        Column masked = Column.of(text.type());
        return new BoundStage(schema, batch -> {
            mask((BytesColumn) plain.evaluate(batch), mac, masked);
            List<Column> columns = new ArrayList<>(batch.columns());
            columns.set(index, masked);
            return batch.with(schema, columns);
        });
    }

    @Override
    public String toString() {
        return "mask " + column + " with HMAC-SHA-256";
    }

    private static void mask(BytesColumn plain, Mac mac, Column masked) {
        masked.clear();
        for (int row = 0; row < plain.size(); row++) {
            if (plain.isNull(row)) {
                masked.appendNull();
            } else {
                mac.update(plain.bytes(), plain.start(row), plain.end(row) - plain.start(row));
                Texts.append(masked, HexFormat.of().formatHex(mac.doFinal()));
            }
        }
    }

    private Mac newMac() {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key, ALGORITHM));
            return mac;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This Java runtime refuses " + ALGORITHM, e);
        }
    }
}
