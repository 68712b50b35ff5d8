package dev.tidewater.files.internal;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.HttpFaults;
import dev.tidewater.spi.TransientException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.RangeReadable;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.io.SupportsPrefixOperations;

/** Objects on S3, through Iceberg's {@code S3FileIO}. A version is a size and a time of modification. */
final class S3Storage implements Storage {
    private final Location location;
    private final SupportsPrefixOperations io;

    S3Storage(Location location) {
        this.location = location;
        this.io = connect(location);
    }

    static SupportsPrefixOperations connect(Location location) {
        try {
            Class.forName("software.amazon.awssdk.services.s3.S3Client", false, CatalogUtil.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new PipelineException(
                    location + " is on S3, which needs the AWS SDK. Add org.apache.iceberg:iceberg-aws-bundle, in the"
                            + " version of Iceberg that is in use, to the class path.",
                    e);
        }
        return (SupportsPrefixOperations)
                CatalogUtil.loadFileIO("org.apache.iceberg.aws.s3.S3FileIO", location.properties(), null);
    }

    @Override
    public List<StoredFile> list(Selection selection) {
        String root = location.address();
        boolean mayBeOneFile = location.glob().isEmpty() && root.indexOf('/', "s3a://".length()) >= 0;
        try {
            Optional<FileInfo> single = mayBeOneFile ? find(root) : Optional.empty();
            if (single.isPresent() && single.get().size() > 0) {
                return List.of(describe(single.get(), root.substring(root.lastIndexOf('/') + 1)));
            }
            List<StoredFile> files = new ArrayList<>();
            for (FileInfo object : io.listPrefix(root + "/")) {
                String name = object.location().substring(root.length() + 1);
                if (selection.takes(name)) {
                    files.add(describe(object, name));
                }
            }
            return files;
        } catch (RuntimeException e) {
            throw fault(location, e);
        }
    }

    @Override
    public InputStream open(StoredFile file, long offset) {
        return new FetchingStream(file, offset, (from, length) -> fetch(file, from, length));
    }

    @Override
    public boolean showsOnlyWholeFiles() {
        return true;
    }

    @Override
    public void close() {
        io.close();
    }

    private byte[] fetch(StoredFile file, long offset, int length) {
        byte[] bytes = new byte[length];
        try (SeekableInputStream input =
                io.newInputFile(file.location(), file.size()).newStream()) {
            ((RangeReadable) input).readFully(offset, bytes);
        } catch (IOException | RuntimeException e) {
            requireUnchanged(file);
            throw fault(file.location(), e);
        }
        requireUnchanged(file);
        return bytes;
    }

    private void requireUnchanged(StoredFile file) {
        Optional<FileInfo> now;
        try {
            now = find(file.location());
        } catch (RuntimeException e) {
            throw fault(file.location(), e);
        }
        if (now.isEmpty() || !describe(now.get(), file.name()).equals(file)) {
            throw file.changed();
        }
    }

    /** Keys are listed in order, so an object comes before all others that start with its key. */
    private Optional<FileInfo> find(String object) {
        Iterator<FileInfo> listed = io.listPrefix(object).iterator();
        return listed.hasNext()
                ? Optional.of(listed.next()).filter(first -> first.location().equals(object))
                : Optional.empty();
    }

    private static StoredFile describe(FileInfo object, String name) {
        long modified = TimeUnit.MILLISECONDS.toMicros(object.createdAtMillis());
        return new StoredFile(object.location(), name, object.size(), modified, modified, Long.toString(modified));
    }

    private static PipelineException fault(Object place, Exception e) {
        return fault("read", place, e);
    }

    static PipelineException fault(String action, Object place, Exception e) {
        String message = "Cannot " + action + " " + place + ": " + e.getMessage();
        for (Throwable cause = e; cause != null; cause = cause.getCause()) {
            if (cause instanceof IOException || (HttpFaults.isFromS3(cause) && HttpFaults.s3MayPass(cause))) {
                return new TransientException(message, e);
            }
        }
        return new PipelineException(message, e);
    }
}
