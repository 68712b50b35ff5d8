package dev.tidewater.avro.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.column.BytesColumn;
import dev.tidewater.value.Utf8;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/** Decimals that have over 38 digits, or a scale for each value. Their column is their text. */
final class DecimalTexts {
    // Printing takes more than linear time.
    private static final int MAX_BYTES = 4096;
    private static final int MAX_DIGITS = 9000;

    private final Schema schema;
    private final int fixedSize;
    private final Input inner = new Input();
    private final Output wrapped = new Output();

    DecimalTexts(Schema schema) {
        this.schema = schema;
        this.fixedSize = Readers.fixedSize(schema);
    }

    /** Whether this is laid out as Debezium's decimal of variable scale. */
    static boolean isScaleAndValue(Schema schema) {
        return schema.getType() == Schema.Type.RECORD
                && schema.getFields().stream()
                        .map(field -> field.schema().getType())
                        .toList()
                        .equals(List.of(Schema.Type.INT, Schema.Type.BYTES));
    }

    Reader reader(BytesColumn column) {
        return in -> {
            BigDecimal value = read(in);
            boolean plain = value.scale() >= 0 && value.scale() <= MAX_DIGITS;
            byte[] text = (plain ? value.toPlainString() : value.toString()).getBytes(UTF_8);
            column.append(text, 0, text.length);
        };
    }

    Writer writer(BytesColumn column) {
        return (row, out) -> {
            try {
                write(parse(column.bytes(), column.start(row), column.end(row)), out);
            } catch (NumberFormatException | ArithmeticException e) {
                throw new Misfit("is " + Utf8.quote(column.bytes(), column.start(row), column.end(row))
                        + ", which is not a decimal that its schema holds");
            }
        };
    }

    private BigDecimal read(Input in) {
        if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
            return new BigDecimal(unscaled(in, fixedSize), decimal.getScale());
        }
        if (schema.getType() == Schema.Type.RECORD) {
            int scale = in.readInt();
            return new BigDecimal(unscaled(in, -1), scale);
        }
        int from = in.takeSized();
        inner.open(in.bytes, from, in.at);
        BigDecimal value = new BigDecimal(unscaled(inner, -1), inner.readInt());
        if (inner.at != inner.end) {
            throw new Misfit("has bytes after its decimal");
        }
        return value;
    }

    private static BigInteger unscaled(Input in, int size) {
        int from = Readers.takeBytes(in, size);
        if (from == in.at || in.at - from > MAX_BYTES) {
            throw new Misfit("has " + (in.at - from) + " bytes, and a decimal has 1 to " + MAX_BYTES);
        }
        return new BigInteger(in.bytes, from, in.at - from);
    }

    private static BigDecimal parse(byte[] bytes, int from, int to) {
        if (to - from > 2 * MAX_DIGITS) {
            throw new NumberFormatException();
        }
        return new BigDecimal(new String(bytes, from, to - from, UTF_8));
    }

    private void write(BigDecimal value, Output out) {
        if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
            if (Math.abs((long) value.scale()) > MAX_DIGITS
                    || value.setScale(decimal.getScale()).precision() > decimal.getPrecision()) {
                throw new ArithmeticException();
            }
            writeUnscaled(value.setScale(decimal.getScale()), out);
        } else if (schema.getType() == Schema.Type.RECORD) {
            out.writeLong(value.scale());
            writeUnscaled(value, out);
        } else {
            wrapped.clear();
            writeUnscaled(value, wrapped);
            wrapped.writeLong(value.scale());
            wrapped.endMessage();
            out.writeSized(wrapped.messages.bytes(), 0, wrapped.messages.end(0));
        }
    }

    private void writeUnscaled(BigDecimal value, Output out) {
        byte[] bytes = value.unscaledValue().toByteArray();
        Decimals.write(bytes, 0, bytes.length, fixedSize, out);
    }
}
