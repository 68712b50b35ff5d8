package dev.tidewater.debezium.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.LongColumn;
import dev.tidewater.debezium.DecimalHandling;
import dev.tidewater.spi.Decoder;
import dev.tidewater.text.Json;
import dev.tidewater.value.Utf8;
import dev.tidewater.value.ValueParser;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.function.BooleanSupplier;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Reads a decimal from its JSON: a number, digits in quotes, base64 of the unscaled value, or that with its scale. */
final class DecimalMover extends Mover {
    private static final Json WITH_SCALE = Json.of("scale int not null, value binary not null");
    private static final ValueParser BASE64 = ValueParser.of(Types.BinaryType.get());
    private static final int BASE64_GROUP = 4;
    // PostgreSQL's numeric has up to 131,072 digits before the point.
    private static final int MAX_SCALE = 1 << 17;
    private static final int MAX_BYTES = 1 << 16;

    private final int scale;
    private final @Nullable DecimalHandling handling;
    private final BooleanSupplier isQuoted;
    private final ValueParser digits;
    private final BytesColumn unscaled = (BytesColumn) Column.of(Types.BinaryType.get());
    // Unscaled values below this go into the column as they are.
    private final long plainBound;
    private @Nullable Decoder withScale;

    DecimalMover(
            Column from,
            Column to,
            String path,
            int scale,
            @Nullable DecimalHandling handling,
            BooleanSupplier isQuoted) {
        super(from, to, path);
        this.scale = scale;
        this.handling = handling;
        this.isQuoted = isQuoted;
        digits = ValueParser.of(to.type());
        plainBound = to instanceof LongColumn && to.type() instanceof Types.DecimalType type && type.scale() == scale
                ? BigInteger.TEN.pow(type.precision()).longValueExact()
                : 0;
    }

    @Override
    void moveValue(int row) {
        BytesColumn text = (BytesColumn) from;
        byte[] bytes = text.bytes();
        int start = text.start(row);
        int end = text.end(row);
        try {
            if (start < end && bytes[start] == '{') {
                appendWithScale(bytes, start, end);
            } else if (isDigits(bytes, start, end)) {
                digits.append(to, bytes, start, end);
            } else {
                unscaled.clear();
                BASE64.append(unscaled, bytes, start, end);
                append(unscaled, scale);
            }
        } catch (BadRecordException e) {
            throw is(e.reason());
        }
    }

    private boolean isDigits(byte[] bytes, int start, int end) {
        if (handling == DecimalHandling.STRING) {
            return true;
        }
        if (!ValueParser.isNumber(bytes, start, end)) {
            return false;
        }
        boolean alsoBase64 = (end - start) % BASE64_GROUP == 0;
        for (int i = start; alsoBase64 && i < end; i++) {
            alsoBase64 = bytes[i] != '.' && bytes[i] != '-';
        }
        if (!alsoBase64 || !isQuoted.getAsBoolean()) {
            return true;
        }
        if (handling == null) {
            throw new BadRecordException(Utf8.quote(bytes, start, end) + ", which could be digits or base64. Say which"
                    + " with decimals(...), as the connector's decimal.handling.mode has it");
        }
        return false;
    }

    private void appendWithScale(byte[] bytes, int start, int end) {
        if (withScale == null) {
            withScale = WITH_SCALE.decoder();
        }
        withScale.clear();
        try {
            withScale.decode(bytes, start, end - start);
        } catch (BadRecordException e) {
            throw new BadRecordException("not a decimal: its " + e.reason());
        }
        append(
                (BytesColumn) withScale.columns().get(1),
                ((IntColumn) withScale.columns().get(0)).get(0));
    }

    /** Takes big-endian two's complement, as the only value of a column. */
    private void append(BytesColumn value, int valueScale) {
        int length = value.end(0);
        if (length == 0 || length > MAX_BYTES || valueScale > MAX_SCALE || valueScale < -MAX_SCALE) {
            throw new BadRecordException("not a decimal: it has " + length + " bytes and a scale of " + valueScale);
        }
        if (length <= Long.BYTES && valueScale == scale) {
            long number = value.bytes()[0];
            for (int i = 1; i < length; i++) {
                number = (number << Byte.SIZE) | (value.bytes()[i] & 0xFF);
            }
            if (number < plainBound && number > -plainBound) {
                ((LongColumn) to).append(number);
                return;
            }
        }
        byte[] plain = new BigDecimal(new BigInteger(value.bytes(), 0, length), valueScale)
                .toPlainString()
                .getBytes(US_ASCII);
        digits.append(to, plain, 0, plain.length);
    }
}
