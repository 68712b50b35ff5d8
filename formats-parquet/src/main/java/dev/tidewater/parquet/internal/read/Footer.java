package dev.tidewater.parquet.internal.read;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tidewater.PipelineException;
import dev.tidewater.column.Allowance;
import dev.tidewater.spi.FileInput;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/**
 * What the end of a file says about it.
 *
 * @param hybridCalendar whether its writer counted early dates by the Julian calendar, as Spark once did
 */
record Footer(Shape.Struct root, List<RowGroup> rowGroups, boolean hybridCalendar) {
    private static final int TAIL_BYTES = 8;
    private static final int MAX_COLUMNS = 20_000;

    static Footer read(FileInput file) {
        if (!file.isSeekable()) {
            throw refusal(
                    file,
                    "Parquet is read from its end, so it can be neither compressed as a whole nor have a" + " charset");
        }
        try {
            byte[] tail =
                    file.size() < TAIL_BYTES ? new byte[TAIL_BYTES] : bytes(file, file.size() - TAIL_BYTES, TAIL_BYTES);
            String magic = new String(tail, Integer.BYTES, Integer.BYTES, US_ASCII);
            if (!magic.equals("PAR1")) {
                throw refusal(file, magic.equals("PARE") ? "it is encrypted" : "it is not Parquet, or is cut off");
            }
            int length = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt();
            checkRange(file, file.size() - TAIL_BYTES - length, length);
            if (length > Allowance.RECORD_BYTES) {
                throw refusal(
                        file,
                        "its footer has " + length + " bytes, and the limit in this heap is "
                                + (Allowance.RECORD_BYTES >> 20) + " MiB. To raise it, raise -Xmx");
            }
            FileMetaData footer = Util.readFileMetaData(
                    new ByteArrayInputStream(bytes(file, file.size() - TAIL_BYTES - length, length)));
            if (footer.isSetEncryption_algorithm()) {
                throw refusal(file, "it is encrypted");
            }
            if (footer.schema.stream().filter(SchemaElement::isSetType).count() > MAX_COLUMNS) {
                throw refusal(file, "it has more than " + MAX_COLUMNS + " columns");
            }
            boolean hybrid = footer.isSetKey_value_metadata()
                    && footer.key_value_metadata.stream().anyMatch(Footer::marksHybridCalendar);
            return new Footer(Shapes.of(footer.schema), footer.row_groups, hybrid);
        } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError e) {
            throw damaged(file, e);
        }
    }

    long rows() {
        return rowGroups.stream().mapToLong(RowGroup::getNum_rows).sum();
    }

    static void checkRange(FileInput file, long offset, long length) throws IOException {
        if (offset < 0 || length < 0 || length > file.size() - offset) {
            throw new IOException("it points to " + length + " bytes at offset " + offset);
        }
    }

    static byte[] bytes(FileInput file, long offset, int length) throws IOException {
        byte[] bytes = new byte[length];
        try (InputStream input = file.open(offset)) {
            input.readNBytes(bytes, 0, bytes.length);
        }
        return bytes;
    }

    static PipelineException refusal(FileInput file, String cause) {
        return new PipelineException("Cannot read " + file.name() + ": " + cause + ".");
    }

    /** Words what parquet-java or a codec threw. Errors of the storage, and our own, pass as they are. */
    static PipelineException damaged(FileInput file, Throwable e) {
        // Thrift and parquet-java make room for as many values as a list or a run claims, and skip by recursion.
        if (e instanceof VirtualMachineError) {
            String excess = e instanceof OutOfMemoryError
                    ? "more values than the heap holds"
                    : "more levels than the stack holds";
            return damaged(file, new IOException("its footer or a page claims " + excess, e));
        }
        for (Throwable cause = e; cause != null; cause = cause.getCause()) {
            if (cause instanceof PipelineException ours) {
                return ours;
            }
        }
        return e instanceof UnsupportedOperationException
                ? refusal(file, String.valueOf(e.getMessage()))
                : new PipelineException("Cannot read " + file.name() + ", which is damaged: " + e.getMessage(), e);
    }

    private static boolean marksHybridCalendar(KeyValue entry) {
        return entry.key.startsWith("org.apache.spark.legacy")
                || (entry.key.equals("org.apache.spark.version")
                        && String.valueOf(entry.value).startsWith("2."));
    }
}
