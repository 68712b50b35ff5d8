package dev.tidewater.internal.function;

import dev.tidewater.PipelineException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.jspecify.annotations.Nullable;

/** Loads a jar from memory. Its code sees only the JDK beside itself, so no engine's libraries can change it. */
final class JarLoader extends ClassLoader {
    private static final int MAX_UNPACKED_MEBIBYTES = 128;
    private static final String CLASS = ".class";

    private final Map<String, byte[]> files = new TreeMap<>();

    JarLoader(byte[] jar) throws IOException {
        super("user-function", getPlatformClassLoader());
        int room = MAX_UNPACKED_MEBIBYTES << 20;
        try (ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(jar))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                byte[] content = zip.readNBytes(room + 1);
                room -= content.length;
                if (room < 0) {
                    throw new PipelineException(
                            "it unpacks to more than the limit of " + MAX_UNPACKED_MEBIBYTES + " MiB");
                }
                files.put(entry.getName(), content);
            }
        }
    }

    static String fileOf(String className) {
        return className.replace('.', '/') + CLASS;
    }

    List<String> classNames() {
        // A hyphen marks META-INF, module-info and package-info.
        return files.keySet().stream()
                .filter(file -> file.endsWith(CLASS) && !file.contains("-"))
                .map(file -> file.substring(0, file.length() - CLASS.length()).replace('/', '.'))
                .toList();
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] code = files.get(fileOf(name));
        if (code == null) {
            throw new ClassNotFoundException(name);
        }
        return defineClass(name, code, 0, code.length);
    }

    @Override
    protected @Nullable URL findResource(String name) {
        byte[] content = files.get(name);
        try {
            return content == null ? null : new URL("memory", null, -1, "/" + name, serving(content));
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    protected Enumeration<URL> findResources(String name) {
        return Collections.enumeration(Stream.ofNullable(findResource(name)).toList());
    }

    private static URLStreamHandler serving(byte[] content) {
        return new URLStreamHandler() {
            @Override
            protected URLConnection openConnection(URL address) {
                return new URLConnection(address) {
                    @Override
                    public void connect() {}

                    @Override
                    public InputStream getInputStream() {
                        return new ByteArrayInputStream(content);
                    }
                };
            }
        };
    }
}
