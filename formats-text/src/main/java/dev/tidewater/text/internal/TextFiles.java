package dev.tidewater.text.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.spi.FileInput;
import dev.tidewater.value.Utf8;
import java.io.IOException;
import java.io.InputStream;

/** What holds for a file of any text format: it is UTF-8, and its errors name a line. */
final class TextFiles {
    static final String CHARSET_ADVICE = " If the file is in another encoding, such as Latin-1, name it:"
            + " .charset(Charset.forName(\"windows-1252\")) on the FileSet.";

    private static final int SIGNATURE_BYTES = 16;
    private static final int BUFFER_BYTES = 64 << 10;

    private TextFiles() {}

    /** Returns the offset after the byte-order mark, and refuses a file that starts as no UTF-8 text does. */
    static int textStart(FileInput file) throws IOException {
        byte[] head;
        try (InputStream input = file.open(0)) {
            head = input.readNBytes(SIGNATURE_BYTES);
        }
        if (head.length >= 2) {
            int signature = (head[0] & 0xFF) << Byte.SIZE | (head[1] & 0xFF);
            if (signature == 0xFFFE || signature == 0xFEFF || (head[0] == 0) != (head[1] == 0)) {
                String charset = head[0] == 0 ? "UTF_16BE" : head[1] == 0 ? "UTF_16LE" : "UTF_16";
                throw bad(
                        file,
                        0,
                        "the file looks like UTF-16, and not UTF-8. Add .charset(StandardCharsets." + charset
                                + ") to the FileSet.");
            }
        }
        for (byte b : head) {
            if (b >= 0 && b < ' ' && b != '\t' && !CsvRecord.isLineBreak(b)) {
                throw bad(
                        file,
                        0,
                        "the file is not text: it starts with " + Utf8.quote(head, 0, head.length)
                                + ". Is it a workbook, an archive or Parquet? A compressed file's name must end in .gz or .zst.");
            }
        }
        return Utf8.skipByteOrderMark(head, 0, head.length);
    }

    /** The error for the record at an offset. Lines are counted only now, so that reading need not. */
    static BadRecordException bad(FileInput file, long offset, String reason) throws IOException {
        return new BadRecordException("line " + lineAt(file, offset) + ": " + reason).at(file.name(), offset);
    }

    private static long lineAt(FileInput file, long offset) throws IOException {
        long line = 1;
        byte previous = 0;
        byte[] buffer = new byte[BUFFER_BYTES];
        try (InputStream input = file.open(0)) {
            for (long at = 0; at < offset; at += BUFFER_BYTES) {
                int length = input.readNBytes(buffer, 0, (int) Math.min(BUFFER_BYTES, offset - at));
                for (int i = 0; i < length; i++) {
                    line += buffer[i] == '\r' || (buffer[i] == '\n' && previous != '\r') ? 1 : 0;
                    previous = buffer[i];
                }
            }
        }
        return line;
    }
}
