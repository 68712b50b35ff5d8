package dev.tidewater.text.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.BadRecordException;
import dev.tidewater.value.Utf8;
import java.util.Arrays;
import java.util.List;

/** Reads one CSV record from each message. It splits before it converts, so a wrong field count is reported as such. */
public final class CsvDecoder extends MessageDecoder {
    static final List<Character> USUAL_SEPARATORS = List.of(',', ';', '\t', '|');

    private final Field[] fields;
    private final int[] positions;
    private final int width;
    private final CsvRecord record;

    public CsvDecoder(Declaration declaration, char separator) {
        this(
                declaration,
                separator,
                inOrder(declaration),
                declaration.schema().columns().size());
    }

    /** Reads each column from its position in records of this many fields. */
    CsvDecoder(Declaration declaration, char separator, int[] positions, int width) {
        super(declaration);
        this.positions = positions;
        this.width = width;
        this.fields = new Field[columns().size()];
        Arrays.setAll(fields, index -> topLevelField(declaration, index));
        this.record = new CsvRecord(separator, width);
    }

    private static int[] inOrder(Declaration declaration) {
        int[] positions = new int[declaration.schema().columns().size()];
        Arrays.setAll(positions, index -> index);
        return positions;
    }

    /** Returns a character as Java source spells it. */
    public static String literal(char character) {
        if (character == '\t') {
            return "'\\t'";
        }
        return character < ' ' ? String.format("'\\u%04x'", (int) character) : "'" + character + "'";
    }

    @Override
    int appendRow(byte[] bytes, int from, int to) {
        int start = Utf8.skipByteOrderMark(bytes, from, to);
        int end = to;
        while (start < end && CsvRecord.isLineBreak(bytes[start])) {
            start++;
        }
        while (start < end && CsvRecord.isLineBreak(bytes[end - 1])) {
            end--;
        }
        try {
            appendRecord(bytes, start, end);
        } catch (BadRecordException e) {
            String advice = advice(bytes, start, end);
            throw advice.isEmpty() ? e : new BadRecordException(e.reason().replaceFirst("\\.$", "") + advice);
        }
        return 0;
    }

    private void appendRecord(byte[] bytes, int from, int to) {
        int count = record.split(bytes, from, to);
        if (count != width) {
            String found = from == to ? "is empty" : "has " + count + (count == 1 ? " field" : " fields");
            throw new BadRecordException("the record " + found + ", and the schema has " + width
                    + (from == to ? " fields" : ": " + Utf8.quote(bytes, from, to)));
        }
        for (int i = 0; i < fields.length; i++) {
            record.appendTo(fields[i], positions[i], bytes);
        }
        rows.endRow();
    }

    /** Looks for the usual reasons why a whole message does not fit. */
    private String advice(byte[] bytes, int from, int to) {
        String advice = encodingAdvice(bytes, from, to);
        if (!advice.isEmpty()) {
            return advice;
        }
        int lineEnd = from;
        while (lineEnd < to && !CsvRecord.isLineBreak(bytes[lineEnd])) {
            lineEnd++;
        }
        CsvRecord line = record;
        if (!fits(line, bytes, from, lineEnd) && !fits(line, bytes, from, to)) {
            for (char other : USUAL_SEPARATORS) {
                CsvRecord split = new CsvRecord(other, width);
                if (width > 1 && fits(split, bytes, from, lineEnd)) {
                    advice = ". It seems to be separated by " + literal(other) + ": add .separator(" + literal(other)
                            + ") to the format";
                    line = split;
                    break;
                }
            }
        }
        if (isHeader(line, bytes, from, lineEnd)) {
            advice += ". It looks like a header line, which a message must not have";
        }
        return advice.isEmpty() ? "" : advice + ".";
    }

    private boolean fits(CsvRecord split, byte[] bytes, int from, int to) {
        return count(split, bytes, from, to) == width;
    }

    /** Whether most of the fields are the names of their columns. */
    private boolean isHeader(CsvRecord split, byte[] bytes, int from, int to) {
        int count = count(split, bytes, from, to);
        int present = 0;
        int names = 0;
        for (int i = 0; i < fields.length; i++) {
            int at = positions[i];
            if (at < count) {
                String text = new String(bytes, split.start(at), split.end(at) - split.start(at), UTF_8);
                present++;
                names += text.strip().equalsIgnoreCase(fields[i].path) ? 1 : 0;
            }
        }
        return names > present / 2;
    }

    private static int count(CsvRecord split, byte[] bytes, int from, int to) {
        try {
            return split.split(bytes, from, to);
        } catch (BadRecordException e) {
            return 0;
        }
    }
}
