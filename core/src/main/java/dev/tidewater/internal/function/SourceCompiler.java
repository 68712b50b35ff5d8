package dev.tidewater.internal.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.PipelineException;
import dev.tidewater.value.Utf8;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Turns one Java source file into a jar, in memory. */
final class SourceCompiler {
    // The tasks may run on an older Java than this process does.
    private static final List<String> OPTIONS = List.of("--release", "17", "-proc:none", "-Xmaxerrs", "10");
    private static final URI FILE = URI.create("memory:/Function.java");

    private SourceCompiler() {}

    static byte[] compile(byte[] source) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        ByteArrayOutputStream jar = new ByteArrayOutputStream();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(diagnostics, Locale.ROOT, UTF_8);
                ZipOutputStream zip = new ZipOutputStream(jar)) {
            files.setLocation(StandardLocation.CLASS_PATH, List.of());
            if (!compiler.getTask(null, new IntoJar(files, zip), diagnostics, OPTIONS, null, List.of(unit(source)))
                    .call()) {
                throw new PipelineException("it does not compile:" + errors(diagnostics));
            }
        }
        return jar.toByteArray();
    }

    private static String errors(DiagnosticCollector<JavaFileObject> diagnostics) {
        return diagnostics.getDiagnostics().stream()
                .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
                .map(error -> "\n  line " + error.getLineNumber() + ": " + error.getMessage(Locale.ROOT))
                .collect(Collectors.joining());
    }

    private static JavaFileObject unit(byte[] source) {
        int start = Utf8.skipByteOrderMark(source, 0, source.length);
        return new SimpleJavaFileObject(FILE, JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return new String(source, start, source.length - start, UTF_8);
            }

            // A URI need not end in the name of the public class.
            @Override
            public boolean isNameCompatible(String simpleName, Kind fileKind) {
                return !simpleName.endsWith("-info");
            }
        };
    }

    private static final class IntoJar extends ForwardingJavaFileManager<JavaFileManager> {
        private final ZipOutputStream zip;

        IntoJar(JavaFileManager files, ZipOutputStream zip) {
            super(files);
            this.zip = zip;
        }

        @Override
        public JavaFileObject getJavaFileForOutput(
                JavaFileManager.Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
            return new SimpleJavaFileObject(FILE, kind) {
                @Override
                public OutputStream openOutputStream() {
                    return new ByteArrayOutputStream() {
                        @Override
                        public void close() throws IOException {
                            zip.putNextEntry(new ZipEntry(JarLoader.fileOf(className)));
                            writeTo(zip);
                        }
                    };
                }
            };
        }
    }
}
