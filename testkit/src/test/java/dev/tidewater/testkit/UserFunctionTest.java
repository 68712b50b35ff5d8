package dev.tidewater.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.net.httpserver.HttpServer;
import dev.tidewater.BadRecordException;
import dev.tidewater.Flow;
import dev.tidewater.Pipeline;
import dev.tidewater.UserFunction;
import dev.tidewater.value.Schemas;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.RandomAccessFile;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UserFunctionTest {
    private static final String SHOUT = """
            package demo;
            public class Shout implements java.util.function.Function<String, String> {
                record Words(String text) {}
                public static String helper(String text) { return text; }
                public String apply(String text) {
                    if (text.equals("bad")) throw new IllegalStateException("no good");
                    return text.isBlank() ? null : new Words(text).text().toUpperCase() + "é";
                }
            }
            """;

    @TempDir
    Path folder;

    @Test
    void aSourceFileIsCompiledWhateverItsNameAndNullDrops() throws IOException {
        Path file = Files.writeString(folder.resolve("my function.txt"), "\uFEFF" + SHOUT);
        Flow flow = flow(UserFunction.from(file));

        assertThat(run(flow, "a", " ", "b")).containsExactly("Aé", "Bé");
        assertThatThrownBy(() -> run(flow, "a", "bad"))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContainingAll("input, offset 1", "no good")
                .hasCauseInstanceOf(IllegalStateException.class);
    }

    @Test
    void compilerErrorsComeWithTheirLines() throws IOException {
        Path file = Files.writeString(folder.resolve("F.java"), "class F {\n  int x = \"a\";\n  Nope y;\n}");

        assertThatThrownBy(flow(UserFunction.from(file.toString()))::schema)
                .hasMessageContainingAll(file.toString(), "does not compile", "line 3: cannot find symbol");
    }

    @Test
    void aJarBringsItsResourcesAndAClassNameChoosesAmongFunctions() throws IOException {
        Path both = Files.write(folder.resolve("both.jar"), jar(Suffix.class, Reverse.class));
        Path one = Files.write(folder.resolve("one.jar"), jar(Reverse.class));

        assertThat(run(flow(UserFunction.from(both)), "ab")).containsExactly("ab!");
        assertThat(run(flow(UserFunction.from(both).className(Reverse.class.getName())), "ab"))
                .containsExactly("ba");
        assertThat(run(flow(UserFunction.from("file:" + one)), "ab")).containsExactly("ba");
        assertThatThrownBy(flow(UserFunction.from(both).className("Nope"))::schema)
                .hasMessageContainingAll("no class Nope", "Reverse");
    }

    @Test
    void noFunctionOrSeveralAreRefused() throws IOException {
        Path none = Files.write(folder.resolve("none.jar"), jar());
        Path two = Files.write(folder.resolve("two.jar"), jar(Reverse.class, Strip.class));

        assertThatThrownBy(flow(UserFunction.from(none))::schema).hasMessageContaining("no class that implements");
        assertThatThrownBy(flow(UserFunction.from(two))::schema)
                .hasMessageContainingAll("Reverse", "Strip", "className");
    }

    @Test
    void theDigestIsCheckedBeforeTheFileIsLookedInto() throws Exception {
        byte[] jar = jar(Reverse.class);
        String digest = HexFormat.of()
                .withUpperCase()
                .formatHex(MessageDigest.getInstance("SHA-256").digest(jar));
        Path file = Files.write(folder.resolve("f"), jar);
        assertThat(run(flow(UserFunction.from(file).sha256(digest)), "ab")).containsExactly("ba");

        Files.writeString(file, "not Java");
        assertThatThrownBy(flow(UserFunction.from(file).sha256(digest))::schema)
                .hasMessageContaining("its SHA-256 is")
                .hasMessageNotContaining("compile");
        assertThatThrownBy(() -> UserFunction.from(file).sha256("abc")).hasMessageContaining("64 hexadecimal");
    }

    @Test
    void itIsFetchedOnceAndTravelsWithoutItsCredentials() throws Exception {
        byte[] jar = jar(Reverse.class);
        List<String> requests = new CopyOnWriteArrayList<>();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/f.jar", exchange -> {
            requests.add(exchange.getRequestURI() + " "
                    + exchange.getRequestHeaders().getFirst("Authorization"));
            exchange.sendResponseHeaders(200, jar.length);
            exchange.getResponseBody().write(jar);
            exchange.close();
        });
        server.start();
        String host = "127.0.0.1:" + server.getAddress().getPort();
        Flow flow = flow(UserFunction.from("http://ann:s3cret@" + host + "/f.jar?token=s3cret"));
        ByteArrayOutputStream sent = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(sent)) {
            out.writeObject(flow);
            flow.schema();
            Throwable missing = catchThrowable(
                    flow(UserFunction.from("http://ann:s3cret@" + host + "/g.jar?token=s3cret"))::schema);
            assertThat(missing).hasMessageContainingAll("404", host + "/g.jar").hasMessageNotContaining("s3cret");
        } finally {
            server.stop(0);
        }

        Flow copy = (Flow) new ObjectInputStream(new ByteArrayInputStream(sent.toByteArray())).readObject();
        assertThat(run(copy, "ab")).containsExactly("ba");
        assertThat(requests).containsExactly("/f.jar?token=s3cret Basic YW5uOnMzY3JldA==");
        assertThat(flow.toString()).contains("mapText with http://" + host + "/f.jar");
        assertThat(flow + sent.toString(UTF_8)).doesNotContain("s3cret");
    }

    @Test
    void aMalformedUriIsRefusedWithoutQuotingIt() {
        for (String uri : List.of(
                "http://ann:s3cret x@127.0.0.1/f",
                "http://ann:1/s3cret@127.0.0.1/f",
                "http://ann:a@s3cret@127.0.0.1/f",
                "ftp://ann:s3cret@127.0.0.1/f")) {
            assertThatThrownBy(() -> UserFunction.from(uri))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasNoCause()
                    .hasMessageNotContaining("s3cret");
        }
    }

    @Test
    void aMissingOrHugeFileIsRefused() throws IOException {
        Path file = folder.resolve("f.jar");
        assertThatThrownBy(flow(UserFunction.from(file))::schema).hasMessageContaining("no such file");

        try (RandomAccessFile huge = new RandomAccessFile(file.toFile(), "rw")) {
            huge.setLength((32 << 20) + 1);
        }
        assertThatThrownBy(flow(UserFunction.from(file))::schema).hasMessageContaining("limit of 32 MiB");
    }

    private static Flow flow(UserFunction function) {
        return Pipeline.named("relay")
                .read(MemorySource.of(Schemas.parse("message string")))
                .mapText(function);
    }

    private static List<Object> run(Flow flow, String... messages) {
        List<Object> results = new ArrayList<>();
        TransformDriver.of(flow)
                .rows(Arrays.stream(messages).map(List::of).toArray(List<?>[]::new))
                .forEach(row -> results.add(row.get("message")));
        return results;
    }

    private static byte[] jar(Class<?>... classes) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            zip.putNextEntry(new ZipEntry("suffix.txt"));
            zip.write('!');
            for (Class<?> type : classes) {
                String name = type.getName().replace('.', '/') + ".class";
                zip.putNextEntry(new ZipEntry(name));
                try (InputStream in = type.getResourceAsStream("/" + name)) {
                    in.transferTo(zip);
                }
            }
        }
        return bytes.toByteArray();
    }

    public static final class Suffix implements UnaryOperator<String> {
        @Override
        public String apply(String text) {
            try (InputStream in = Suffix.class.getResourceAsStream("/suffix.txt")) {
                return text + new String(in.readAllBytes(), UTF_8);
            } catch (IOException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    public static final class Reverse {
        public static String reverse(String text) {
            return new StringBuilder(text).reverse().toString();
        }
    }

    public static final class Strip {
        public static String strip(String text) {
            return text.strip();
        }
    }
}
