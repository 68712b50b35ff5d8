package dev.tidewater.text.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tidewater.BadRecordException;
import dev.tidewater.spi.FileInput;
import dev.tidewater.text.internal.CsvSample.Row;
import dev.tidewater.value.Utf8;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Finds a file's separator and its header. Where the first rows can be read in two ways, it asks. */
final class CsvHeader {
    private static final int FIRST_HEAD_BYTES = 64 << 10;
    private static final int MAX_HEAD_BYTES = 4 << 20;
    private static final int ENOUGH_ROWS = 5;
    private static final int MAX_TITLE_ROWS = 20;
    private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=([\\t -!#-~])\"?[,;\\t|]*(\r\n?|\n)");
    private static final Pattern FRACTION = Pattern.compile("-?\\d+[.,]\\d+");

    private final FileInput file;
    private final CsvOptions options;
    private final byte[] head;
    private final List<CsvSample> samples = new ArrayList<>();
    private final boolean separatorIsKnown;
    private final int start;

    private record Candidate(CsvSample sample, int index) {
        Row row() {
            return sample.rows().get(index);
        }
    }

    private CsvHeader(FileInput file, CsvOptions options, int textStart, int headBytes) throws IOException {
        this.file = file;
        this.options = options;
        try (InputStream input = file.open(0)) {
            head = input.readNBytes(headBytes);
        }
        Matcher hint = SEPARATOR_LINE.matcher(
                new String(head, textStart, Math.min(head.length - textStart, FIRST_HEAD_BYTES), ISO_8859_1));
        boolean hinted = hint.lookingAt();
        Integer skipLines = options.skipLines();
        start = Math.max(hinted ? textStart + hint.end() : textStart, skipLines == null ? 0 : afterLines(skipLines));
        Character given = options.separator() == null && hinted
                ? Character.valueOf(hint.group(1).charAt(0))
                : options.separator();
        separatorIsKnown = given != null;
        for (char separator : given == null ? CsvDecoder.USUAL_SEPARATORS : List.of(given)) {
            samples.add(CsvSample.of(separator, head, start, head.length < headBytes));
        }
    }

    /** Returns the file's layout, or nothing if it has only blank rows. */
    static Optional<CsvLayout> find(FileInput file, CsvOptions options) throws IOException {
        int textStart = TextFiles.textStart(file);
        CsvHeader header = new CsvHeader(file, options, textStart, FIRST_HEAD_BYTES);
        if (header.head.length == FIRST_HEAD_BYTES
                && header.samples.get(0).rows().size() < ENOUGH_ROWS) {
            header = new CsvHeader(file, options, textStart, MAX_HEAD_BYTES);
        }
        return header.layout();
    }

    private Optional<CsvLayout> layout() throws IOException {
        if (options.columns() == CsvOptions.Columns.BY_POSITION) {
            return Optional.of(withoutHeader());
        }
        if (samples.stream().anyMatch(sample -> sample.rows().isEmpty())) {
            if (head.length < MAX_HEAD_BYTES) {
                return Optional.empty();
            }
            throw TextFiles.bad(file, start, "no header ends in the first 4 MiB. Does it lack a closing quote?");
        }
        Candidate named = options.columns() == CsvOptions.Columns.BY_NAME ? byNames() : null;
        Candidate header = named != null ? named : byShape();
        Row row = header.row();
        check(header);
        int width = header.sample().widthUnder(header.index());
        List<String> names = IntStream.range(0, width)
                .mapToObj(i -> i < row.width() ? row.cells().get(i) : "")
                .toList();
        // In a single column, a value may well be the column's name.
        byte[] text = Arrays.copyOfRange(head, row.start(), row.extent() > 1 ? row.end() : row.start());
        return Optional.of(new CsvLayout(
                header.sample().separator(),
                names,
                text,
                row.end(),
                header.sample().isIndented(header.index(), head)));
    }

    private CsvLayout withoutHeader() throws IOException {
        CsvSample sample = samples.get(0);
        if (!sample.rows().isEmpty() && namesAllColumns(sample.rows().get(0))) {
            throw bad(sample.rows().get(0), "it is a header. Read the file with Csv.withHeader(...).");
        }
        List<String> names = options.declared().schema().columns().stream()
                .map(Types.NestedField::name)
                .toList();
        return new CsvLayout(sample.separator(), names, new byte[0], start, false);
    }

    /** The first row that names every declared column. */
    private @Nullable Candidate byNames() {
        for (int index = 0; index <= maxTitleRows(); index++) {
            for (CsvSample sample : samples) {
                if (index < sample.rows().size()
                        && namesAllColumns(sample.rows().get(index))) {
                    return new Candidate(sample, index);
                }
            }
        }
        return null;
    }

    private boolean namesAllColumns(Row row) {
        return options.declared().schema().columns().stream()
                .allMatch(column -> row.cells().stream().anyMatch(column.name()::equalsIgnoreCase));
    }

    private Candidate byShape() throws IOException {
        List<Candidate> tables = new ArrayList<>();
        for (CsvSample sample : samples) {
            int index = headerOfTable(sample);
            if (index >= 0) {
                tables.add(new Candidate(sample, index));
            }
        }
        if (tables.isEmpty()) {
            requireNoTableBelow();
            samples.stream()
                    .filter(sample -> sample.rows().get(0).width() > 1)
                    .forEach(sample -> tables.add(new Candidate(sample, 0)));
        }
        if (tables.size() > 1) {
            throw bad(
                    tables.get(0).row(),
                    "the separator could be " + separator(tables.get(0).sample()) + " or "
                            + separator(tables.get(1).sample()) + ". Say which, with .separator(...) on the format.");
        }
        return tables.isEmpty() ? new Candidate(samples.get(0), 0) : tables.get(0);
    }

    /** Returns the index of the row that heads a table of several columns, or -1. */
    private int headerOfTable(CsvSample sample) {
        int last = Math.min(maxTitleRows(), sample.rows().size() - 1);
        for (int index = 1; index <= last; index++) {
            if (isBelowTitle(sample, index)) {
                return index;
            }
        }
        return sample.headsATable(0) ? 0 : -1;
    }

    /** A header under a title looks like names, and the rows above it are set apart from the table or fill little. */
    private static boolean isBelowTitle(CsvSample sample, int index) {
        Row header = sample.rows().get(index);
        if (header.hasValues() || header.filled() < 2 || !sample.headsATable(index)) {
            return false;
        }
        List<Row> above = sample.rows().subList(0, index);
        List<Row> data = sample.below(index);
        boolean typed = !data.isEmpty() && data.stream().allMatch(Row::hasValues);
        if (header.afterGap() && data.stream().noneMatch(Row::afterGap)) {
            return above.stream().allMatch(row -> row.extent() < header.extent() && (typed || isSparse(row, header)));
        }
        return above.stream().allMatch(row -> isSparse(row, header) && (typed || row.width() == header.width()));
    }

    private static boolean isSparse(Row row, Row header) {
        return row.extent() < header.extent() && 2 * row.filled() <= header.filled();
    }

    /** One column of {@code Smith, John} and a title above a table of text look alike. */
    private void requireNoTableBelow() throws IOException {
        for (CsvSample sample : samples) {
            List<Row> rest = sample.below(0);
            if (!separatorIsKnown
                    && options.skipLines() == null
                    && sample.rows().get(0).width() == 1
                    && rest.size() > 1
                    && rest.get(rest.size() - 1).width() > 1
                    && sample.headsATable(Math.min(rest.size() / 2 + 1, rest.size() - 1))) {
                throw bad(
                        sample.rows().get(0),
                        "it has one field, and rows below it have several, separated by "
                                + separator(sample)
                                + ". If it is a title, add .skipLines(...) to the format. If it is the"
                                + " header of a single column, add .separator(...) with a character that the file lacks.");
            }
        }
    }

    private void check(Candidate header) throws IOException {
        Row row = header.row();
        if (Utf8.validUntil(head, row.start(), row.end()) < row.end()) {
            throw bad(row, "the header is not valid UTF-8." + TextFiles.CHARSET_ADVICE);
        }
        try {
            new CsvRecord(header.sample().separator(), 0).split(head, row.start(), row.end());
        } catch (BadRecordException e) {
            throw bad(row, "in the header, " + e.reason());
        }
        if (options.columns() == CsvOptions.Columns.INFERRED
                && options.skipLines() == null
                && header.sample().hasUnitsUnder(header.index())) {
            Row units = header.sample().rows().get(header.index() + 1);
            throw bad(
                    units,
                    Utf8.quote(head, units.start(), units.end()) + " looks like a row of units, and would turn"
                            + " its columns into text. Remove it or, if it is data, say where the header is with .skipLines(...).");
        }
        if (row.width() > CsvSample.MAX_COLUMNS) {
            throw bad(row, "the header has more than " + CsvSample.MAX_COLUMNS + " columns");
        }
        if (options.skipLines() == null && row.cells().stream().anyMatch(FRACTION.asMatchPredicate())) {
            throw bad(
                    row,
                    Utf8.quote(head, row.start(), row.end()) + " looks like data, and not like a header. Read a"
                            + " file without one with Csv.of(...). If it is the header, say so with .skipLines(...).");
        }
    }

    private int maxTitleRows() {
        return options.skipLines() == null ? MAX_TITLE_ROWS : 0;
    }

    private int afterLines(int lines) {
        int at = 0;
        for (int line = 0; line < lines && at < head.length; line++) {
            int end = new Lines().end(head, at, head.length);
            at = end == Framing.INCOMPLETE ? head.length : end;
            at += at < head.length && head[at - 1] == '\r' && head[at] == '\n' ? 1 : 0;
        }
        return at;
    }

    private BadRecordException bad(Row row, String reason) throws IOException {
        return TextFiles.bad(file, row.start(), reason);
    }

    private static String separator(CsvSample sample) {
        return CsvDecoder.literal(sample.separator());
    }
}
