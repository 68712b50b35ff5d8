package dev.tidewater.text.internal;

import dev.tidewater.spi.FileInput;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/**
 * How one CSV file is laid out.
 *
 * @param names one for each field of a record; empty where the header has none
 * @param header the header's text, by which it is known if it comes again
 * @param dataStart the offset after the header
 * @param indented whether a space follows each separator
 */
record CsvLayout(char separator, List<String> names, byte[] header, long dataStart, boolean indented) {
    private static final int SCAN_BYTES = 256 << 10;

    /** A layout that knows of no header. */
    static CsvLayout bare(char separator) {
        return new CsvLayout(separator, List.of(), new byte[0], 0, false);
    }

    /** The name by which a field is known, also if the header gives it none. */
    String name(int field) {
        return names.get(field).isEmpty() ? "column_" + (field + 1) : names.get(field);
    }

    /** Opens the file at the start of a record, at or before the first that starts at or after this offset. */
    Pieces open(FileInput file, CsvLines lines, long from, int maxRecordBytes) throws IOException {
        long start = dataStart;
        if (from > dataStart && file.isSeekable()) {
            long line = Lines.startFrom(file, from, maxRecordBytes);
            start = mayBeInQuotes(file, line, maxRecordBytes) ? dataStart : line;
        }
        return new Pieces(file, start, lines, maxRecordBytes);
    }

    /**
     * Supposes that a line starts inside a quoted field, and looks for that field's end. If there is none, or text
     * follows it, then either the line starts a record, or the record around it is malformed and fails the range
     * before, without which this one is never committed. So nothing is guessed.
     */
    private boolean mayBeInQuotes(FileInput file, long line, int maxRecordBytes) throws IOException {
        byte[] bytes = new byte[(int) Math.min(SCAN_BYTES, file.size() - line + 1)];
        try (InputStream input = file.open(line)) {
            for (long scanned = 0; scanned <= Declaration.sizeLimit(maxRecordBytes); scanned += bytes.length) {
                int limit = input.readNBytes(bytes, 0, bytes.length);
                int quote = new CsvRecord(separator, 0).closingQuote(bytes, 0, limit);
                if (quote < limit) {
                    return quote + 1 == limit || bytes[quote + 1] == separator || CsvLines.isSpace(bytes[quote + 1]);
                }
                if (limit < bytes.length) {
                    break;
                }
            }
        }
        return false;
    }
}
