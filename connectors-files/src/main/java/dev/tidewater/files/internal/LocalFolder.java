package dev.tidewater.files.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.TransientException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** A folder on a disk that has hard links, and that the coordinator and every task have mounted. */
final class LocalFolder implements Folder {
    private static final int BUFFER_BYTES = 64 << 10;
    private static final Set<String> LACKS_OF_ROOM = Set.of("No space left on device", "Disk quota exceeded");

    private final Path root;

    LocalFolder(Location location) {
        root = Path.of(location.address());
        if (Files.isRegularFile(root)) {
            throw new PipelineException(root + " is a file. A sink writes several files, so give it a folder.");
        }
    }

    @Override
    public OutputStream create(String path) {
        Path file = root.resolve(path);
        return call(() -> {
            createFolder(parentOf(file));
            FileChannel channel = FileChannel.open(file, WRITE, CREATE_NEW);
            return new BufferedOutputStream(Channels.newOutputStream(channel), BUFFER_BYTES) {
                @Override
                public void close() throws IOException {
                    try (channel) {
                        flush();
                        channel.force(true);
                    }
                    sync(parentOf(file));
                }
            };
        });
    }

    // A link, unlike a rename, fails if the name is taken.
    @Override
    public boolean createIfAbsent(String path, String text) {
        Path file = root.resolve(path);
        String draft = path + "." + UUID.randomUUID() + ".tmp";
        return call(() -> {
            try (OutputStream out = create(draft)) {
                out.write(text.getBytes(UTF_8));
            }
            try {
                Files.createLink(file, root.resolve(draft));
                return true;
            } catch (FileAlreadyExistsException e) {
                return false;
            } finally {
                delete(List.of(draft));
            }
        });
    }

    @Override
    public Optional<String> read(String path) {
        return orIfMissing(Optional.empty(), () -> Optional.of(Files.readString(root.resolve(path))));
    }

    @Override
    public OptionalLong size(String path) {
        return orIfMissing(OptionalLong.empty(), () -> OptionalLong.of(Files.size(root.resolve(path))));
    }

    @Override
    public List<String> list(String subfolder) {
        return orIfMissing(List.of(), () -> {
            try (Stream<Path> files = Files.list(root.resolve(subfolder))) {
                return files.map(file -> String.valueOf(file.getFileName())).toList();
            }
        });
    }

    @Override
    public void move(Map<String, String> targets) {
        targets.forEach(
                (from, to) -> orIfMissing(root, () -> Files.move(root.resolve(from), root.resolve(to), ATOMIC_MOVE)));
        syncFoldersOf(targets.values());
        syncFoldersOf(targets.keySet());
    }

    @Override
    public void delete(Collection<String> paths) {
        paths.forEach(path -> call(() -> Files.deleteIfExists(root.resolve(path))));
        syncFoldersOf(paths);
    }

    @Override
    public PipelineException fault(Exception cause) {
        if (cause instanceof PipelineException worded) {
            return worded;
        }
        String message = "Cannot write to " + root + ": " + cause;
        return mayPass(cause) ? new TransientException(message, cause) : new PipelineException(message, cause);
    }

    @Override
    public void close() {}

    private void syncFoldersOf(Collection<String> paths) {
        Set<Path> folders = new HashSet<>();
        paths.forEach(path -> folders.add(parentOf(root.resolve(path))));
        folders.forEach(folder -> orIfMissing(folder, () -> {
            sync(folder);
            return folder;
        }));
    }

    /** A write that the disk refuses may pass. A fault of a path or its rights stays. */
    private static boolean mayPass(Exception cause) {
        return cause instanceof FileSystemException ofPath
                ? LACKS_OF_ROOM.contains(String.valueOf(ofPath.getReason()))
                : cause instanceof IOException && !(cause instanceof CharacterCodingException);
    }

    private static void createFolder(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            createFolder(parentOf(folder));
            Files.createDirectories(folder);
            sync(parentOf(folder));
        }
    }

    private static void sync(Path folder) throws IOException {
        try (FileChannel channel = FileChannel.open(folder, READ)) {
            channel.force(true);
        }
    }

    private static Path parentOf(Path path) {
        return Objects.requireNonNull(path.getParent());
    }

    private <T> T orIfMissing(T otherwise, Step<T> step) {
        return call(() -> {
            try {
                return step.run();
            } catch (NoSuchFileException e) {
                return otherwise;
            }
        });
    }

    private <T> T call(Step<T> step) {
        try {
            return step.run();
        } catch (IOException e) {
            throw fault(e);
        }
    }

    private interface Step<T> {
        T run() throws IOException;
    }
}
