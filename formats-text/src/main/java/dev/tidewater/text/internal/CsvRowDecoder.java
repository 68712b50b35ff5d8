package dev.tidewater.text.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tidewater.BadRecordException;
import dev.tidewater.value.Names;
import dev.tidewater.value.Schemas;
import dev.tidewater.value.Utf8;
import java.util.Arrays;
import org.apache.iceberg.types.Type;

/** Reads the records of one CSV file, whose header says which field goes to which column. */
final class CsvRowDecoder extends MessageDecoder {
    /** What must frame the records, since it finds their fields on the way. */
    final CsvLines lines;

    private final CsvOptions options;
    private final CsvLayout layout;
    private final CsvRecord record;
    private final Field[] fields;
    private final int[] columns;
    private final Reading[] readings;
    private final long[] inferredFrom;
    private final Evidence evidence;
    private final boolean unseen;
    private byte[] respelled = new byte[0];

    private enum Reading {
        SKIPPED,
        TEXT,
        VALUE,
        /** A number that may have a decimal comma. */
        COMMA_NUMBER
    }

    /**
     * Prepares for one file.
     *
     * @param columns for each field, its column or {@link Names#ABSENT}
     * @param inferredFrom for each column, its {@link Evidence} or zero
     * @param unseen whether inference has not read this file, so that each value must be checked against the evidence
     */
    CsvRowDecoder(
            CsvOptions options,
            Declaration declaration,
            CsvLayout layout,
            int[] columns,
            long[] inferredFrom,
            boolean unseen) {
        super(declaration);
        this.options = options;
        this.layout = layout;
        this.columns = columns;
        this.inferredFrom = inferredFrom;
        this.unseen = unseen && options.columns() == CsvOptions.Columns.INFERRED;
        this.lines = new CsvLines(layout);
        this.record = lines.record;
        this.evidence = new Evidence(layout.separator(), options.decimalComma());
        this.fields = new Field[columns().size()];
        Arrays.setAll(fields, index -> topLevelField(declaration, index));
        this.readings = new Reading[columns.length];
        Arrays.setAll(readings, index -> reading(columns[index]));
    }

    @Override
    int appendRow(byte[] bytes, int from, int to) {
        lines.split(bytes, from, to);
        int skipped = 0;
        for (int i = 0; i < columns.length; i++) {
            if (readings[i] == Reading.SKIPPED) {
                skipped += skip(i, bytes);
            } else if (readings[i] == Reading.TEXT) {
                record.appendTo(fields[columns[i]], i, bytes);
            } else {
                appendValue(fields[columns[i]], i, bytes);
            }
        }
        rows.endRow();
        return skipped;
    }

    private Reading reading(int column) {
        if (column == Names.ABSENT) {
            return Reading.SKIPPED;
        }
        boolean commas = options.decimalComma() || (inferredFrom[column] != 0 && layout.separator() == ';');
        return switch (fields[column].column.type().typeId()) {
            case STRING, BINARY -> Reading.TEXT;
            case FLOAT, DOUBLE, DECIMAL, INTEGER, LONG -> commas ? Reading.COMMA_NUMBER : Reading.VALUE;
            default -> Reading.VALUE;
        };
    }

    private int skip(int index, byte[] bytes) {
        if (record.isBlank(index, bytes)) {
            return 0;
        }
        if (options.columns() == CsvOptions.Columns.INFERRED) {
            throw new BadRecordException("it has a value in column '" + layout.name(index) + "', which no file had"
                    + " when the columns were inferred. To leave it out, declare the columns to read, with"
                    + " Csv.withHeader(\"name type, ...\").");
        }
        return 1;
    }

    private void appendValue(Field field, int index, byte[] bytes) {
        if (unseen && inferredFrom[columns[index]] != 0) {
            requireInferredType(index, bytes);
        }
        // Programs that quote every field write a missing number as "".
        if (record.isBlank(index, bytes)) {
            field.appendNull("empty");
            return;
        }
        int from = record.start(index);
        int to = record.end(index);
        if (readings[index] == Reading.COMMA_NUMBER) {
            appendCommaNumber(field, bytes, from, to);
            return;
        }
        try {
            field.appendText(bytes, from, to);
        } catch (BadRecordException e) {
            throw withCommaAdvice(e, bytes, from, to);
        }
    }

    private BadRecordException withCommaAdvice(BadRecordException e, byte[] bytes, int from, int to) {
        boolean comma = new String(bytes, from, to - from, ISO_8859_1).matches(" *-?\\d+,\\d+ *");
        return comma && options.columns() != CsvOptions.Columns.BY_POSITION
                ? new BadRecordException(
                        e.reason() + ". If that is a decimal comma, add .decimalComma() to the format.")
                : e;
    }

    private void appendCommaNumber(Field field, byte[] bytes, int from, int to) {
        if (respelled.length < to - from) {
            respelled = new byte[to - from];
        }
        for (int at = from; at < to; at++) {
            if (bytes[at] == '.' && options.decimalComma()) {
                throw field.is(Utf8.quote(bytes, from, to) + ", which has a point, but the format has .decimalComma()");
            }
            respelled[at - from] = bytes[at] == ',' ? (byte) '.' : bytes[at];
        }
        field.appendText(respelled, 0, to - from);
    }

    private void requireInferredType(int index, byte[] bytes) {
        int column = columns[index];
        long joined = inferredFrom[column] | evidence.of(record, index, bytes);
        Type type = fields[column].column.type();
        if (joined != inferredFrom[column] && !Evidence.type(joined).equals(type)) {
            throw fields[column].is(Utf8.quote(bytes, record.start(index), record.end(index))
                    + ", which the type that was inferred before this file"
                    + " came, " + Schemas.describe(type) + ", would not keep as it is. Declare the type, with"
                    + " .types(\"name type\") on the format.");
        }
        inferredFrom[column] = joined;
    }
}
