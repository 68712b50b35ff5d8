package dev.tidewater.text.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.BadRecordException;
import dev.tidewater.value.ValueParser;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The first rows of a file that are not blank, as they read with one separator. */
record CsvSample(char separator, List<Row> rows) {
    static final int MAX_COLUMNS = 20_000;

    private static final int MAX_ROWS = 40;

    /**
     * One row.
     *
     * @param cells without quotes and padding; none if the row is malformed
     * @param afterGap whether a blank row stands above it
     */
    record Row(int start, int end, List<String> cells, boolean afterGap) {
        int width() {
            return cells.size();
        }

        long filled() {
            return cells.stream().filter(cell -> !cell.isEmpty()).count();
        }

        /** The width without the empty cells at the end. */
        int extent() {
            int extent = cells.size();
            while (extent > 0 && cells.get(extent - 1).isEmpty()) {
                extent--;
            }
            return extent;
        }

        /** Whether a cell is a number, a date or a time, as a column's name seldom is. */
        boolean hasValues() {
            return cells.stream().anyMatch(Row::isValue);
        }

        private static boolean isValue(String cell) {
            byte[] bytes = cell.getBytes(UTF_8);
            return ValueParser.isNumber(bytes, 0, bytes.length) || cell.matches("[-+]?\\d[-+\\d.,:/ TZ]*");
        }
    }

    /** Reads the head of a file, from an index on. Unless it is the whole file, its last row may be cut, and is left. */
    static CsvSample of(char separator, byte[] head, int from, boolean wholeFile) {
        CsvLines lines = new CsvLines(CsvLayout.bare(separator));
        List<Row> rows = new ArrayList<>();
        boolean gap = false;
        int start = from;
        while (start < head.length && rows.size() < MAX_ROWS) {
            int end = lines.end(head, start, head.length);
            if (end == Framing.INCOMPLETE && !wholeFile) {
                break;
            }
            int textEnd = end == Framing.INCOMPLETE ? head.length : end - 1;
            boolean isRecord = textEnd > start && lines.isRecord(head, start, textEnd);
            if (isRecord) {
                rows.add(new Row(start, textEnd, cells(separator, head, start, textEnd), gap));
            }
            gap = !isRecord;
            boolean crlf = textEnd + 1 < head.length && head[textEnd] == '\r' && head[textEnd + 1] == '\n';
            start = textEnd + (crlf ? 2 : 1);
        }
        return new CsvSample(separator, rows);
    }

    List<Row> below(int row) {
        return rows.subList(row + 1, rows.size());
    }

    /** The number of fields in a record under this header. Either may have empty ones at its end that the other lacks. */
    int widthUnder(int header) {
        Row names = rows.get(header);
        List<Row> data = below(header);
        int width = data.isEmpty() ? names.width() : data.get(0).width();
        boolean agreed = width >= names.extent()
                && data.stream().allMatch(row -> row.width() == width && row.extent() <= names.width());
        return agreed ? width : names.width();
    }

    /** Whether this row has several cells, and most rows below it have as many. */
    boolean headsATable(int header) {
        int width = widthUnder(header);
        long fitting =
                below(header).stream().filter(row -> row.width() == width).count();
        return width > 1 && 2 * fitting >= below(header).size();
    }

    /** Whether the header, and every row below it, has a space after each separator that no quote follows. */
    boolean isIndented(int header, byte[] head) {
        int width = rows.get(header).extent();
        CsvRecord record = new CsvRecord(separator, width);
        for (Row row : rows.subList(header, rows.size())) {
            int count = row.width() == 0 ? 0 : Math.min(width, record.split(head, row.start(), row.end()));
            for (int i = 1; i < count; i++) {
                boolean exempt = row.start() > rows.get(header).start()
                        && (record.quoting(i) != CsvRecord.Quoting.NONE || record.start(i) == record.end(i));
                if (!exempt && !record.isIndented(i, head)) {
                    return false;
                }
            }
        }
        return width > 1;
    }

    /** Whether the row below the header has words above columns of values, and nothing above columns of text. */
    boolean hasUnitsUnder(int header) {
        if (below(header).size() < 3 || rows.get(header + 1).hasValues()) {
            return false;
        }
        Row units = rows.get(header + 1);
        return units.filled() > 0
                && IntStream.range(0, units.width())
                        .filter(i -> !units.cells().get(i).isEmpty())
                        .allMatch(i -> below(header + 1).stream()
                                .allMatch(row -> i < row.width()
                                        && Row.isValue(row.cells().get(i))))
                && units.filled() < units.width();
    }

    private static List<String> cells(char separator, byte[] bytes, int from, int to) {
        try {
            int count = new CsvRecord(separator, 0).split(bytes, from, to);
            CsvRecord record = new CsvRecord(separator, Math.min(count, MAX_COLUMNS + 1));
            record.split(bytes, from, to);
            String[] cells = new String[Math.min(count, MAX_COLUMNS + 1)];
            Arrays.setAll(cells, i -> {
                String text = new String(bytes, record.start(i), record.end(i) - record.start(i), UTF_8);
                return unpadded(record.quoting(i) == CsvRecord.Quoting.DOUBLED ? text.replace("\"\"", "\"") : text);
            });
            return List.of(cells);
        } catch (BadRecordException e) {
            return List.of();
        }
    }

    private static String unpadded(String text) {
        return text.replace('\u00A0', ' ').strip();
    }
}
