package dev.tidewater.text.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.column.Batch;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.spi.Encoder;
import dev.tidewater.spi.FileEncoder;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;

/** CSV records for a file, where readers skip a row that looks blank or repeats the header. */
public final class CsvFileRows implements Encoder {
    private static final Pattern PLAIN_NAME = Pattern.compile("\\w+( \\w+)*");
    private static final byte[] QUOTE = {'"'};

    private final Encoder records;
    private final char separator;
    private final byte[] header;

    private CsvFileRows(Encoder records, char separator, String header) {
        this.records = records;
        this.separator = separator;
        this.header = header.getBytes(UTF_8);
    }

    public static FileEncoder encoder(Encoder records, char separator, boolean withHeader) {
        String header = records.schema().columns().stream()
                .map(field -> quoted(field.name(), separator))
                .collect(Collectors.joining(String.valueOf(separator)));
        return new LineEncoder(new CsvFileRows(records, separator, header), ".csv", withHeader ? header + "\n" : "");
    }

    @Override
    public Schema schema() {
        return records.schema();
    }

    @Override
    public BytesColumn encode(Batch batch) {
        BytesColumn lines = records.encode(batch);
        for (int row = 0; row < lines.size(); row++) {
            if (wouldBeSkipped(lines.bytes(), lines.start(row), lines.end(row))) {
                return withMoreQuotes(lines, batch);
            }
        }
        return lines;
    }

    private boolean wouldBeSkipped(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && (bytes[at] == separator || bytes[at] == ' ' || bytes[at] == '\t')) {
            at++;
        }
        return at == to || Arrays.equals(bytes, from, to, header, 0, header.length);
    }

    /** Quotes the first value of each row that would be skipped. */
    private BytesColumn withMoreQuotes(BytesColumn lines, Batch batch) {
        BytesColumn safe = (BytesColumn) Column.of(lines.type());
        byte[] bytes = lines.bytes();
        for (int row = 0; row < lines.size(); row++) {
            int from = lines.start(row);
            int to = lines.end(row);
            if (!wouldBeSkipped(bytes, from, to)) {
                safe.append(bytes, from, to - from);
                continue;
            }
            int start = from;
            while (start < to && bytes[start] == separator) {
                start++;
            }
            if (start == to || bytes[start] == '"') {
                throw batch.badRecord(
                        row,
                        (start == to ? "all of its columns are null" : "it repeats the header")
                                + ", and readers of CSV files skip such a row. Filter it out, or write JSON.");
            }
            int end = start;
            while (end < to && bytes[end] != separator) {
                end++;
            }
            int at = safe.writeAt(safe.nextStart(), bytes, from, start);
            at = safe.writeAt(safe.writeAt(at, QUOTE, 0, 1), bytes, start, end);
            safe.endRow(safe.writeAt(safe.writeAt(at, QUOTE, 0, 1), bytes, end, to));
        }
        return safe;
    }

    // More is quoted than must be, since readers detect the separator from the header and strip its padding.
    private static String quoted(String name, char separator) {
        return PLAIN_NAME.matcher(name).matches() && name.indexOf(separator) < 0
                ? name
                : '"' + name.replace("\"", "\"\"") + '"';
    }
}
