package dev.tidewater.iceberg.internal.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocalCommitLockTest {
    @ParameterizedTest
    @CsvSource({"8, true", "3, false"})
    void aStalledWriterCannotTakeTheNameOfAVersionThatWasCleanedUp(int version, boolean granted, @TempDir Path metadata)
            throws IOException {
        Files.createFile(metadata.resolve("v7.metadata.json"));
        String next = "file:" + metadata.resolve("v" + version + ".metadata.json");
        LocalCommitLock lock = new LocalCommitLock();

        boolean acquired = lock.acquire(next, "owner");
        lock.release(next, "owner");

        assertThat(acquired).isEqualTo(granted);
    }
}
