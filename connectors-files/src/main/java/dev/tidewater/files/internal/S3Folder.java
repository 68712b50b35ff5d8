package dev.tidewater.files.internal;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.TransientException;
import java.io.OutputStream;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.io.FileIO;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.NoSuchBucketException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * A prefix on S3. Iceberg's {@code S3FileIO} has neither a conditional put nor a copy, so this uses its client.
 */
final class S3Folder implements Folder {
    private static final int NOT_FOUND = 404;
    private static final int CONFLICT = 409;
    private static final int PRECONDITION_FAILED = 412;
    // S3FileIO applies these to its own requests only, so that a copy would lose them.
    private static final List<String> UNSUPPORTED =
            List.of("s3.sse.", "s3.acl", "s3.write.storage-class", "s3.access-points.");

    private final String address;
    private final String bucket;
    private final String prefix;
    private final S3FileIO io;
    private final S3Client client;

    S3Folder(Location location, FileIO connection) {
        address = location.address() + "/";
        String[] parts = address.split("/", 4);
        bucket = parts[2];
        prefix = parts[3];
        io = (S3FileIO) connection;
        requireSupported(location);
        client = call(() -> io.client(address));
    }

    private void requireSupported(Location location) {
        for (String name : location.properties().keySet()) {
            if (UNSUPPORTED.stream().anyMatch(name::startsWith)) {
                io.close();
                throw new PipelineException("Files cannot be written to " + location + " with the property '" + name
                        + "'. Set that on the bucket instead.");
            }
        }
    }

    @Override
    public OutputStream create(String path) {
        return call(() -> io.newOutputFile(address + path).createOrOverwrite());
    }

    @Override
    public boolean createIfAbsent(String path, String text) {
        return call(() -> {
            try {
                client.putObject(
                        put -> put.bucket(bucket).key(prefix + path).ifNoneMatch("*"), RequestBody.fromString(text));
                return true;
            } catch (S3Exception e) {
                if (e.statusCode() == CONFLICT) {
                    throw new TransientException("Another request is writing " + address + path, e);
                }
                if (e.statusCode() == PRECONDITION_FAILED) {
                    return false;
                }
                throw e;
            }
        });
    }

    @Override
    public Optional<String> read(String path) {
        return orIfMissing(
                Optional.empty(),
                () -> Optional.of(
                        client.getObjectAsBytes(get -> get.bucket(bucket).key(prefix + path))
                                .asUtf8String()));
    }

    @Override
    public OptionalLong size(String path) {
        return orIfMissing(
                OptionalLong.empty(),
                () -> OptionalLong.of(
                        client.headObject(head -> head.bucket(bucket).key(prefix + path))
                                .contentLength()));
    }

    @Override
    public List<String> list(String subfolder) {
        String start = prefix + subfolder + "/";
        return call(
                () -> client.listObjectsV2Paginator(list -> list.bucket(bucket).prefix(start)).contents().stream()
                        .map(object -> object.key().substring(start.length()))
                        .filter(name -> !name.isEmpty())
                        .toList());
    }

    @Override
    public void move(Map<String, String> targets) {
        targets.forEach((from, to) -> {
            // A second copy would change the file's time, and a reader that has loaded it would take it for another.
            if (size(to).isEmpty()) {
                orIfMissing(false, () -> copy(from, to));
            }
            delete(List.of(from));
        });
    }

    @Override
    public void delete(Collection<String> paths) {
        for (String path : paths) {
            call(() -> client.deleteObject(delete -> delete.bucket(bucket).key(prefix + path)));
        }
    }

    @Override
    public PipelineException fault(Exception cause) {
        return cause instanceof PipelineException worded ? worded : S3Storage.fault("write to", address, cause);
    }

    @Override
    public void close() {
        io.close();
    }

    private boolean copy(String from, String to) {
        client.copyObject(copy -> copy.sourceBucket(bucket)
                .sourceKey(prefix + from)
                .destinationBucket(bucket)
                .destinationKey(prefix + to));
        return true;
    }

    private <T> T orIfMissing(T otherwise, Supplier<T> request) {
        return call(() -> {
            try {
                return request.get();
            } catch (S3Exception e) {
                if (e.statusCode() != NOT_FOUND || e instanceof NoSuchBucketException) {
                    throw e;
                }
                return otherwise;
            }
        });
    }

    private <T> T call(Supplier<T> request) {
        try {
            return request.get();
        } catch (RuntimeException e) {
            throw fault(e);
        }
    }
}
