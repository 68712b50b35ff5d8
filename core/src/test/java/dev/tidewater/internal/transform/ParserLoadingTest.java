package dev.tidewater.internal.transform;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Transform;
import dev.tidewater.value.Schemas;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ParserLoadingTest {
    @Test
    void simpleStepsDoNotLoadTheParser() throws Exception {
        assertThat(loadsParser(new Select(List.of("a, \"b\" AS c, b.x", "a AS d"))))
                .isFalse();
        assertThat(loadsParser(new Select(List.of("*")))).isFalse();
        assertThat(loadsParser(new Filter("a > 0"))).isFalse();
        assertThat(loadsParser(new Rename("a", "z"))).isFalse();
        assertThat(loadsParser(new Cast("a", "string"))).isFalse();
        assertThat(loadsParser(new Filter("a + 1 > b.x"))).isTrue();
    }

    /** Binds a copy of the step in a class loader of its own. */
    private static boolean loadsParser(Transform step) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(step);
        }
        try (RecordingLoader loader = new RecordingLoader();
                ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())) {
                    @Override
                    protected Class<?> resolveClass(ObjectStreamClass type) throws ClassNotFoundException {
                        return Class.forName(type.getName(), false, loader);
                    }
                }) {
            Object copy = in.readObject();
            Object schema = loader.loadClass(Schemas.class.getName())
                    .getMethod("parse", String.class)
                    .invoke(null, "a int, b struct<x:int>");
            copy.getClass().getMethod("bind", schema.getClass()).invoke(copy, schema);
            return loader.loadedParser;
        }
    }

    private static final class RecordingLoader extends URLClassLoader {
        private boolean loadedParser;

        RecordingLoader() throws Exception {
            super(new URL[0], ClassLoader.getPlatformClassLoader());
            for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
                addURL(Path.of(entry).toUri().toURL());
            }
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            loadedParser |= name.contains("jsqlparser");
            return super.findClass(name);
        }
    }
}
