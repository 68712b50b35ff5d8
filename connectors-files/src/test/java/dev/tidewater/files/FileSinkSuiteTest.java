package dev.tidewater.files;

import dev.tidewater.local.LocalS3;
import dev.tidewater.parquet.Parquet;
import dev.tidewater.testkit.SinkSuite;
import dev.tidewater.text.Csv;
import dev.tidewater.text.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

class FileSinkSuiteTest {
    @TempDir
    private Path temporary;

    @Nested
    class CsvOnDisk extends OnDisk {
        @Override
        protected boolean refusesNull() {
            return true;
        }

        @Override
        FileSet at(Path folder) {
            return FileSet.at(folder).format(Csv.withHeader("word string"));
        }
    }

    @Nested
    class ParquetOnDisk extends OnDisk {
        @Override
        FileSet at(Path folder) {
            return FileSet.at(folder).format(Parquet.files("word string"));
        }
    }

    @Nested
    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    class JsonOnS3 extends SinkSuite<FileSet> {
        private final Map<FileSet, String> prefixes = new HashMap<>();
        private LocalS3 s3;
        private S3FileIO objects;

        @BeforeAll
        void startServer() {
            s3 = LocalS3.start();
            objects = new S3FileIO();
            objects.initialize(s3.properties());
        }

        @AfterAll
        void stopServer() {
            objects.close();
            s3.close();
        }

        @Override
        protected FileSet newSink() {
            String bucket = UUID.randomUUID().toString();
            s3.createBucket(bucket);
            String prefix = "s3://" + bucket + "/out put/";
            FileSet files = FileSet.at(prefix).format(Json.of("word string"));
            for (Map.Entry<String, String> property : s3.properties().entrySet()) {
                files = files.property(property.getKey(), property.getValue());
            }
            prefixes.put(files, prefix);
            return files;
        }

        @Override
        protected boolean exists(FileSet sink) {
            return objects.listPrefix(prefixes.get(sink)).iterator().hasNext();
        }

        @Override
        protected List<String> read(FileSet sink) {
            for (var object : objects.listPrefix(prefixes.get(sink))) {
                if (!object.location().contains("/.tidewater/")) {
                    return Written.words(sink);
                }
            }
            return List.of();
        }

        @Override
        protected Runnable breakWriters(FileSet sink) {
            String bucket = prefixes.get(sink).split("/", -1)[2];
            objects.deletePrefix("s3://" + bucket + "/");
            objects.client().deleteBucket(request -> request.bucket(bucket));
            return () -> s3.createBucket(bucket);
        }

        @Override
        protected List<String> secrets() {
            return List.of(s3.properties().get("s3.secret-access-key"));
        }
    }

    private abstract class OnDisk extends SinkSuite<FileSet> {
        private final Map<FileSet, Path> folders = new HashMap<>();

        abstract FileSet at(Path folder);

        @Override
        protected FileSet newSink() {
            Path folder = temporary.resolve(UUID.randomUUID().toString()).resolve("out");
            FileSet files = at(folder);
            folders.put(files, folder);
            return files;
        }

        @Override
        protected boolean exists(FileSet sink) {
            return Files.exists(folders.get(sink));
        }

        @Override
        protected List<String> read(FileSet sink) {
            return Written.names(folders.get(sink)).isEmpty() ? List.of() : Written.words(sink);
        }

        @Override
        protected Runnable breakWriters(FileSet sink) {
            Path folder = folders.get(sink);
            Path aside = folder.resolveSibling("aside");
            try {
                Files.move(folder, aside);
                Files.createFile(folder);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return () -> {
                try {
                    Files.delete(folder);
                    Files.move(aside, folder);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            };
        }
    }
}
