package dev.tidewater.files.internal;

import dev.tidewater.PipelineException;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Files on a disk that every task has mounted. A version is a size and a time of modification. */
final class LocalStorage implements Storage {
    private final Path root;

    LocalStorage(Path root) {
        this.root = root;
    }

    @Override
    public List<StoredFile> list(Selection selection) throws IOException {
        List<StoredFile> files = new ArrayList<>();
        Files.walkFileTree(root, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                return folder.equals(root) || selection.enters(name(folder))
                        ? FileVisitResult.CONTINUE
                        : FileVisitResult.SKIP_SUBTREE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                try {
                    if (attributes.isRegularFile() && (file.equals(root) || selection.takes(name(file)))) {
                        files.add(describe(file, attributes));
                    }
                    return FileVisitResult.CONTINUE;
                } catch (NoSuchFileException e) {
                    return visitFileFailed(file, e);
                }
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
                if (e instanceof NoSuchFileException || !(file.equals(root) || selection.enters(name(file)))) {
                    return FileVisitResult.CONTINUE;
                }
                throw e;
            }
        });
        return files;
    }

    @Override
    public InputStream open(StoredFile file, long offset) throws IOException {
        requireUnchanged(file);
        RandomAccessFile content = new RandomAccessFile(file.location(), "r");
        return new RangeStream(offset, file.size()) {
            @Override
            int readAt(long position, byte[] bytes, int from, int length) throws IOException {
                content.seek(position);
                int count = content.read(bytes, from, length);
                // A write sets the time before its bytes can be read, so these are of the version that is checked.
                requireUnchanged(file);
                return count;
            }

            @Override
            public void close() throws IOException {
                content.close();
            }
        };
    }

    @Override
    public boolean showsOnlyWholeFiles() {
        return false;
    }

    @Override
    public void close() {}

    /** Tells the folder from another that takes its place. It is empty where that cannot be known. */
    String rootKey() {
        try {
            return hasUnixTimes() ? String.valueOf(Files.getAttribute(root, "unix:ino")) : "";
        } catch (IOException missing) {
            return "";
        }
    }

    /** A file keeps its times when it is moved with its folder, or linked to. The folder or the link gets a new one. */
    boolean hasStayedSince(StoredFile file, long micros) {
        if (!hasUnixTimes()) {
            return false;
        }
        Path step = Path.of(file.location());
        try {
            while (step != null && !step.equals(root)) {
                if (micros((FileTime) Files.getAttribute(step, "unix:ctime", LinkOption.NOFOLLOW_LINKS)) > micros) {
                    return false;
                }
                step = step.getParent();
            }
            return true;
        } catch (NoSuchFileException removedSinceListed) {
            return true;
        } catch (IOException e) {
            throw Faults.reading(file.location(), e);
        }
    }

    private boolean hasUnixTimes() {
        return root.getFileSystem().supportedFileAttributeViews().contains("unix");
    }

    private String name(Path file) {
        return file.equals(root)
                ? String.valueOf(file.getFileName())
                : root.relativize(file).toString().replace(file.getFileSystem().getSeparator(), "/");
    }

    private StoredFile describe(Path file, BasicFileAttributes attributes) throws IOException {
        FileTime arrived =
                hasUnixTimes() ? (FileTime) Files.getAttribute(file, "unix:ctime") : attributes.creationTime();
        long modified = micros(attributes.lastModifiedTime());
        return new StoredFile(
                file.toString(), name(file), attributes.size(), modified, micros(arrived), Long.toString(modified));
    }

    private static void requireUnchanged(StoredFile file) throws IOException {
        try {
            BasicFileAttributes now = Files.readAttributes(Path.of(file.location()), BasicFileAttributes.class);
            if (now.size() != file.size() || micros(now.lastModifiedTime()) != file.modified()) {
                throw file.changed();
            }
        } catch (NoSuchFileException e) {
            throw new PipelineException(
                    file.location() + " was listed, and is not there to be read. Was it removed? On a cluster, every"
                            + " worker must have the file at that path.",
                    e);
        }
    }

    private static long micros(FileTime time) {
        return time.to(TimeUnit.MICROSECONDS);
    }
}
