package dev.tidewater.fuzz;

import dev.tidewater.FileFormat;
import java.io.IOException;
import java.util.List;

/** A format of files, whose oracle is itself on other pieces. */
record FileTarget(FileFormat format, List<byte[]> seeds) implements Target {
    @Override
    public boolean check(byte[] input) throws IOException {
        return new MemoryFile(input).readsAlikeInPieces(format);
    }
}
