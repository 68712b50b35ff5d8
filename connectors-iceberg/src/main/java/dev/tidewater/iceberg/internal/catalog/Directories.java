package dev.tidewater.iceberg.internal.catalog;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.LoggerFactory;

/** A file outlives a power cut only if its name does, in each directory on the way to it. */
final class Directories {
    private static final int MAX_REMEMBERED = 4096;

    // Directories whose whole path is on the disk. That one exists is not enough: its maker may not have synced yet.
    private static final Set<Path> DURABLE = ConcurrentHashMap.newKeySet();

    private Directories() {}

    static void createFor(Path file) throws IOException {
        Path parent = file.getParent();
        if (parent == null || Files.isDirectory(parent)) {
            return;
        }
        for (Path missing = parent; missing != null && Files.notExists(missing); missing = missing.getParent()) {
            DURABLE.remove(missing);
        }
        Files.createDirectories(parent);
    }

    static void syncPathTo(Path file) throws IOException {
        List<Path> synced = new ArrayList<>();
        for (Path directory = file.getParent(); directory != null; directory = directory.getParent()) {
            sync(directory);
            if (DURABLE.contains(directory)) {
                break;
            }
            synced.add(directory);
        }
        if (DURABLE.size() > MAX_REMEMBERED) {
            DURABLE.clear();
        }
        DURABLE.addAll(synced);
    }

    private static void sync(Path directory) throws IOException {
        try (FileChannel channel = FileChannel.open(directory)) {
            channel.force(true);
        } catch (AccessDeniedException e) {
            // Windows opens no directory. Elsewhere, one that we may not read is not one that we made.
            LoggerFactory.getLogger(Directories.class).debug("Cannot sync {}", directory, e);
        } catch (IOException e) {
            // Some read-only file systems, such as the root of a container, cannot sync and have no need to.
            if (Files.isWritable(directory) || Files.notExists(directory)) {
                throw e;
            }
        }
    }
}
