package dev.tidewater.avro.internal;

import dev.tidewater.avro.internal.Node.Kind;
import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.DoubleColumn;
import dev.tidewater.column.FloatColumn;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.LongColumn;
import dev.tidewater.value.Utf8;
import dev.tidewater.value.Words;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a value that may be null. The commonest types share this one class, so a record's loop makes no virtual call. */
final class FieldReader implements Reader {
    private static final int SHORT_STRING = 128;
    private static final int TWO_WORDS = 2 * Long.BYTES;

    private final Kind kind;
    private final Column column;
    private final int branches;
    private final int nullBranch;
    private final @Nullable Reader other;

    FieldReader(Node node, Column column) {
        Node value = node.kind() == Kind.OPTION ? node.optionValue() : node;
        this.kind = value.kind();
        this.column = column;
        this.branches = node.kind() == Kind.OPTION ? node.children().size() : 0;
        this.nullBranch = node.nullBranch();
        this.other = Readers.uncommon(value, column);
    }

    @Override
    public void read(Input in) {
        if (branches > 0 && in.readIndex(branches, "branch") == nullBranch) {
            column.appendNull();
            return;
        }
        switch (kind) {
            case BOOLEAN -> ((BooleanColumn) column).append(in.readBoolean());
            case INT -> ((IntColumn) column).append(in.readInt());
            case LONG -> ((LongColumn) column).append(in.readLong());
            case FLOAT -> ((FloatColumn) column).append(Float.intBitsToFloat((int) in.readFixed(Float.BYTES)));
            case DOUBLE -> ((DoubleColumn) column).append(Double.longBitsToDouble(in.readFixed(Double.BYTES)));
            case STRING -> readString(in, (BytesColumn) column);
            default -> Objects.requireNonNull(other).read(in);
        }
    }

    static void readString(Input in, BytesColumn column) {
        int from = in.takeSized();
        int length = in.at - from;
        byte[] bytes = in.bytes;
        int start = column.nextStart();
        byte[] into = column.reserve(length);
        if (length > SHORT_STRING || !copyIfAscii(bytes, from, in.at, into, start)) {
            if (Utf8.validUntil(bytes, from, in.at) != in.at) {
                throw new Misfit("is " + Utf8.quote(bytes, from, in.at) + ", which is not UTF-8");
            }
            System.arraycopy(bytes, from, into, start, length);
        }
        column.endRow(start + length);
    }

    /** It copies two words at a time. What goes past the end falls in the column's slack. */
    private static boolean copyIfAscii(byte[] bytes, int from, int to, byte[] into, int start) {
        int at = from;
        while (bytes.length - at >= TWO_WORDS) {
            long first = Words.get(bytes, at);
            long second = Words.get(bytes, at + Long.BYTES);
            Words.set(into, start + at - from, first);
            Words.set(into, start + at - from + Long.BYTES, second);
            if (to - at <= TWO_WORDS) {
                return Words.bytesBefore(first & Words.HIGH_BITS, second & Words.HIGH_BITS) >= to - at;
            }
            if (((first | second) & Words.HIGH_BITS) != 0) {
                return false;
            }
            at += TWO_WORDS;
        }
        return false;
    }
}
