package dev.tidewater.parquet;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;

/** Reads a file's raw metadata. */
final class Footers {
    private Footers() {}

    static FileMetaData of(Sample sample) throws IOException {
        byte[] file = Files.readAllBytes(sample.path());
        int length = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getInt(file.length - 8);
        return Util.readFileMetaData(at(file, file.length - 8L - length));
    }

    static InputStream at(byte[] file, long position) {
        return new ByteArrayInputStream(file, (int) position, file.length);
    }
}
