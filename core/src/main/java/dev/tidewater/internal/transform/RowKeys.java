package dev.tidewater.internal.transform;

import dev.tidewater.column.Batch;
import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.LongColumn;
import dev.tidewater.internal.expression.Formula;
import dev.tidewater.internal.expression.Spellings;
import dev.tidewater.value.Schemas;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Turns each row's key into bytes that are equal only if the keys are. A key with a null in it is null. */
final class RowKeys {
    static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final List<Formula> casts;
    private final Column[] parts;
    private final BytesColumn encoded = (BytesColumn) Column.of(Types.BinaryType.get());

    RowKeys(Schema schema, List<String> columns, List<Type> types) {
        this.casts = IntStream.range(0, columns.size())
                .mapToObj(i -> Formula.cast(columns.get(i), Schemas.describe(types.get(i)), schema))
                .toList();
        this.parts = new Column[columns.size()];
    }

    void encode(Batch batch) {
        Arrays.setAll(parts, i -> casts.get(i).evaluate(batch));
        encoded.clear();
        for (int row = 0; row < batch.size(); row++) {
            encode(row);
        }
    }

    /** The keys of the last batch. */
    BytesColumn encoded() {
        return encoded;
    }

    String describe(int row) {
        return Arrays.stream(parts).map(part -> Spellings.quote(part, row)).collect(Collectors.joining(", "));
    }

    // A part is one word, or its length and then its bytes, so that ("ab", "c") is not ("a", "bc").
    private void encode(int row) {
        int start = encoded.nextStart();
        int length = 0;
        for (Column part : parts) {
            if (part.isNull(row)) {
                encoded.appendNull();
                return;
            }
            long word = word(part, row);
            WORD.set(encoded.reserve(length + Long.BYTES), start + length, word);
            length += Long.BYTES;
            if (part instanceof BytesColumn bytes) {
                int size = (int) word;
                System.arraycopy(bytes.bytes(), bytes.start(row), encoded.reserve(length + size), start + length, size);
                length += size;
            }
        }
        encoded.endRow(start + length);
    }

    private static long word(Column part, int row) {
        if (part instanceof BytesColumn bytes) {
            return (long) bytes.end(row) - bytes.start(row);
        }
        if (part instanceof BooleanColumn flags) {
            return flags.get(row) ? 1 : 0;
        }
        return part instanceof IntColumn ints ? ints.get(row) : ((LongColumn) part).get(row);
    }
}
