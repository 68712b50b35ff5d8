package dev.tidewater.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.util.jar.JarEntry;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The shaded jars, as a module that depends on them receives them. */
class PackagingTest {
    @ParameterizedTest
    @CsvSource({
        "org/apache/iceberg/, shaded/org/apache/avro/Schema.class",
        "dev/tidewater/, shaded/net/sf/jsqlparser/parser/CCJSqlParser.class",
        "dev/tidewater/, shaded/org/apache/avro/Schema.class",
        "dev/tidewater/, shaded/org/apache/parquet/format/FileMetaData.class"
    })
    void aShadedJarHoldsClassesOnlyUnderItsOwnPrefix(String prefix, String bundledClass) throws IOException {
        URL location = ClassLoader.getSystemResource(prefix + bundledClass);
        assertThat(location).as(prefix + bundledClass).isNotNull();

        var entries = ((JarURLConnection) location.openConnection())
                .getJarFile().stream().map(JarEntry::getName).toList();
        assertThat(entries).contains("META-INF/LICENSE", "META-INF/NOTICE");
        assertThat(entries.stream().filter(name -> name.endsWith(".class") && !name.startsWith(prefix)))
                .isEmpty();
    }
}
