package dev.tidewater.files.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.TransientException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalFolderTest {
    private static final String FULL = "No space left on device";

    @Test
    void aFullDiskMayPassAndAMissingRightStays(@TempDir Path directory) {
        try (Folder folder = new LocalFolder(Location.of(directory))) {
            assertThat(folder.fault(new IOException(FULL))).isInstanceOf(TransientException.class);
            assertThat(folder.fault(new FileSystemException("a", null, FULL))).isInstanceOf(TransientException.class);
            assertThat(folder.fault(new AccessDeniedException("a"))).isExactlyInstanceOf(PipelineException.class);
        }
    }
}
