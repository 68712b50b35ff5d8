package dev.tidewater.text.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.spi.FileInput;
import dev.tidewater.value.Names;
import dev.tidewater.value.Utf8;
import dev.tidewater.value.Words;
import java.io.IOException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the values in a part of a CSV file say about each of its fields. */
final class CsvFinding {
    private static final long LOWER_CASE = 0x20 * Words.EACH_BYTE;
    private static final long TOTAL = 0x6C61746F74L | LOWER_CASE;
    private static final long NOWHERE = -1;

    final FileInput file;
    final CsvLayout layout;
    final long[] evidence;
    /** The first value of each field that can only be text, in quotes. */
    final @Nullable String[] firstTexts;

    private final CsvOptions options;
    private final Evidence judge;
    private final CsvLines lines;

    CsvFinding(FileInput file, CsvLayout layout, CsvOptions options) {
        this.file = file;
        this.layout = layout;
        this.options = options;
        this.evidence = new long[layout.names().size()];
        this.firstTexts = new String[evidence.length];
        this.judge = new Evidence(layout.separator(), options.decimalComma());
        this.lines = new CsvLines(layout);
    }

    /** Reads the records that start in a range. */
    CsvFinding read(long from, long to) throws IOException {
        try (Pieces pieces = layout.open(file, lines, from, options.declared().maxMessageBytes())) {
            long totals = NOWHERE;
            for (boolean more = pieces.firstRecord(from, to); more; more = pieces.nextRecord(to)) {
                if (pieces.isCutShort) {
                    // Reading the file refuses it.
                    totals = NOWHERE;
                    continue;
                }
                try {
                    lines.split(pieces.bytes, pieces.start, pieces.textEnd());
                } catch (BadRecordException e) {
                    throw pieces.bad(e.reason());
                }
                totals = isTotals(pieces.bytes) ? pieces.offset() : NOWHERE;
                add(pieces.bytes);
            }
            if (totals != NOWHERE && pieces.start == pieces.end) {
                throw TextFiles.bad(
                        file,
                        totals,
                        "the last row looks like totals, and not like data. Remove it or, to"
                                + " load it, add .types(\"" + layout.name(0) + " string\") to the format.");
            }
        }
        return this;
    }

    private void add(byte[] bytes) {
        CsvRecord record = lines.record;
        for (int i = 0; i < evidence.length; i++) {
            if ((evidence[i] & Evidence.TEXT) == 0) {
                evidence[i] |= judge.of(record, i, bytes);
                if ((evidence[i] & Evidence.TEXT) != 0) {
                    firstTexts[i] = Utf8.quote(bytes, record.start(i), record.end(i));
                }
            }
        }
    }

    /** Whether a row starts with "Total" where numbers or dates stood, or goes on with a gap. */
    private boolean isTotals(byte[] bytes) {
        CsvRecord record = lines.record;
        return record.end(0) - record.start(0) == "total".length()
                && (Words.get(bytes, record.start(0), record.end(0)) | LOWER_CASE) == TOTAL
                && Names.indexOf(options.declared().schema().columns(), layout.name(0)) == Names.ABSENT
                && ((Evidence.hasValues(evidence[0]) && (evidence[0] & Evidence.TEXT) == 0)
                        || IntStream.range(1, evidence.length)
                                .anyMatch(i -> Evidence.hasValues(evidence[i]) && record.isBlank(i, bytes)));
    }
}
