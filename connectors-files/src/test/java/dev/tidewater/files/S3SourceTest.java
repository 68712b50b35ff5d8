package dev.tidewater.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.FileFormat;
import dev.tidewater.Pipeline;
import dev.tidewater.Source;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.local.LocalS3;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.TransientException;
import dev.tidewater.testkit.MemorySink;
import dev.tidewater.text.Csv;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class S3SourceTest {
    private static LocalS3 s3;

    @BeforeAll
    static void startServer() {
        s3 = LocalS3.start();
        s3.createBucket("lake");
    }

    @AfterAll
    static void stopServer() {
        s3.close();
    }

    @Test
    void anObjectAFolderAndAGlobAreRead() {
        put("in/a b.csv", "n\n1\n2\n");
        put("in/a b.csv.bak", "n\n3\n");
        put("in/_SUCCESS", "done");
        put("inner/c.csv", "n\n5\n");
        s3.put("lake", "in/deep/b.csv.gz", Disk.gzip("n\n4\n".getBytes(UTF_8)));
        assertThat(Reading.rowsInPieces(at("in/a b.csv"), 3)).containsExactly("1", "2");
        assertThat(Reading.rows(at("in"))).containsExactlyInAnyOrder("1", "2", "3", "4");
        assertThat(Reading.rows(at("in*/*.csv"))).containsExactlyInAnyOrder("1", "2", "5");
    }

    @Test
    void aRerunReadsNewObjectsAndAReplacedOneIsNoticed() {
        put("rerun/a.csv", "n\n1\n");
        Source source = at("rerun/");
        Pipeline pipeline = Pipeline.named("s3").read(source).write(MemorySink.create());
        assertThat(EmbeddedEngine.create().run(pipeline).rowsWritten()).isEqualTo(1);
        put("rerun/b.csv", "n\n2\n3\n");
        assertThat(EmbeddedEngine.create().run(pipeline).rowsWritten()).isEqualTo(2);
        List<SplitRange> listed = Reading.backlog(source);
        put("rerun/a.csv", "n\n1000\n");
        assertThatThrownBy(() -> Reading.rows(source, listed)).hasMessageContaining("rerun/a.csv was changed");
    }

    @Test
    void aWrongKeyIsNotRetriedAndNeverPrinted() {
        FileSet files = at("in").property("s3.secret-access-key", "correct-horse");
        assertThat(files.toString()).contains("s3://lake/in").doesNotContain("correct-horse");
        assertThatThrownBy(files::schema)
                .isNotInstanceOf(TransientException.class)
                .hasMessageContainingAll("s3://lake/in", "403")
                .hasMessageNotContaining("correct-horse");
    }

    @Test
    void withoutTheSdkTheErrorSaysWhatToAdd() throws IOException, ReflectiveOperationException {
        List<URL> jars = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            if (!entry.contains("iceberg-aws-bundle")) {
                jars.add(Path.of(entry).toUri().toURL());
            }
        }
        try (URLClassLoader loader =
                new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            Class<?> fileSet = loader.loadClass(FileSet.class.getName());
            Object files = fileSet.getMethod("at", String.class).invoke(null, "s3://lake/in");
            Object source = fileSet.getMethod("format", loader.loadClass(FileFormat.class.getName()))
                    .invoke(
                            files,
                            loader.loadClass(Csv.class.getName())
                                    .getMethod("withHeader")
                                    .invoke(null));
            assertThatThrownBy(() -> fileSet.getMethod("schema").invoke(source))
                    .cause()
                    .hasMessageContaining("org.apache.iceberg:iceberg-aws-bundle");
        }
    }

    private static void put(String key, String text) {
        s3.put("lake", key, text.getBytes(UTF_8));
    }

    private static FileSet at(String key) {
        FileSet files = FileSet.at("s3://lake/" + key).format(Csv.withHeader());
        for (Map.Entry<String, String> property : s3.properties().entrySet()) {
            files = files.property(property.getKey(), property.getValue());
        }
        return files;
    }
}
