package dev.tidewater.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.tidewater.Pipeline;
import dev.tidewater.Source;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.TransientException;
import dev.tidewater.testkit.MemorySink;
import dev.tidewater.text.Csv;
import dev.tidewater.text.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpTest {
    private static final String SECRET = "signature-of-the-url";

    private final AtomicLong bytesSent = new AtomicLong();
    private final AtomicInteger requestsToCut = new AtomicInteger();
    private HttpServer server;
    private volatile String content = "id,note\n1,\"a\nb\"\n2,c\n";
    private volatile boolean servesRanges = true;
    private volatile int status = 200;
    private volatile String contentType = "text/csv";

    @BeforeEach
    void startServer() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/data", this::serve);
        server.createContext("/moved.csv", exchange -> {
            exchange.getResponseHeaders().add("Location", "/data.csv?token=" + SECRET);
            exchange.sendResponseHeaders(302, -1);
            exchange.close();
        });
        server.start();
    }

    @AfterEach
    void stopServer() {
        server.stop(0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFileIsReadWholeOrInPiecesAndThroughRedirects(boolean ranges) {
        servesRanges = ranges;
        assertThat(Reading.rowsInPieces(at("data.csv"), 11)).containsExactly("1|a\nb", "2|c");
        assertThat(Reading.rows(at("data.csv.gz"))).containsExactly("1|a\nb", "2|c");
        assertThat(Reading.rows(at("moved.csv"))).containsExactly("1|a\nb", "2|c");
    }

    @Test
    void aTaskFetchesLittleMoreThanItsPiece() {
        content = "{\"id\":1}\n".repeat(1_000_000);
        Source source = at("data.jsonl").format(Json.of("id long"));
        SplitRange whole = Reading.backlog(source).get(0);
        assertThat(Reading.rows(source, List.of(new SplitRange(whole.split(), whole.to() - 90, whole.to()))))
                .hasSize(10);
        assertThat(bytesSent.get()).isLessThan(whole.to() / 4);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aChangeIsNoticedUnderARunAndBetweenRuns(boolean ranges) {
        servesRanges = ranges;
        Source source = at("data.csv");
        Pipeline pipeline = Pipeline.named("web").read(source).write(MemorySink.create());
        assertThat(EmbeddedEngine.create().run(pipeline).rowsWritten()).isEqualTo(2);
        assertThat(EmbeddedEngine.create().run(pipeline).rowsWritten()).isZero();
        List<SplitRange> listed = Reading.backlog(source);
        content = content.replace('c', 'x');
        assertThatThrownBy(() -> Reading.rows(source, listed)).hasMessageContaining("was changed");
        assertThatThrownBy(() -> EmbeddedEngine.create().run(pipeline)).hasMessageContaining("has changed since");
    }

    @Test
    void anAnswerThatBreaksOffIsTransient() {
        Source source = at("data.csv");
        List<SplitRange> listed = Reading.backlog(source);
        requestsToCut.set(1);
        assertThatThrownBy(() -> Reading.rows(source, listed)).isInstanceOf(TransientException.class);
        assertThat(Reading.rows(source, listed)).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({"403, false", "404, false", "429, true", "503, true"})
    void aRefusalNamesItsStatusAndNoSecret(int refusal, boolean mayPass) {
        status = refusal;
        assertThatThrownBy(() -> at("data.csv").schema())
                .hasMessageContainingAll("/data.csv", "status " + refusal)
                .hasMessageNotContaining(SECRET)
                .hasNoCause()
                .matches(error -> error instanceof TransientException == mayPass);
    }

    @Test
    void aWebPageIsNotTakenForTheFile() {
        contentType = "text/html; charset=utf-8";
        assertThatThrownBy(() -> at("data.csv").schema()).hasMessageContaining("is a web page");
    }

    @Test
    void theQueryIsNeverPrintedOrStored() {
        MemorySink sink = MemorySink.create();
        Pipeline pipeline = Pipeline.named("web").read(at("data.csv")).write(sink);
        EmbeddedEngine.create().run(pipeline);
        assertThat(pipeline + " " + sink.commits() + Reading.backlog(at("data.csv")))
                .contains("/data.csv")
                .doesNotContain(SECRET);
        assertThatThrownBy(() -> at("data.csv?^"))
                .hasMessageNotContaining(SECRET)
                .hasNoCause();
        assertThatThrownBy(() -> FileSet.at("https://me:" + SECRET + "@localhost/a.csv"))
                .hasMessageNotContaining(SECRET);
    }

    private FileSet at(String name) {
        return FileSet.at("http://localhost:" + server.getAddress().getPort() + "/" + name + "?token=" + SECRET)
                .format(Csv.withHeader());
    }

    private void serve(HttpExchange exchange) throws IOException {
        byte[] text = content.getBytes(UTF_8);
        byte[] body = exchange.getRequestURI().getPath().endsWith(".gz") ? Disk.gzip(text) : text;
        String range = exchange.getRequestHeaders().getFirst("Range");
        int code = exchange.getRequestURI().getQuery().equals("token=" + SECRET) ? status : 403;
        exchange.getResponseHeaders().add("Content-Type", contentType);
        if (servesRanges && range != null && code == 200) {
            String[] ends = range.substring("bytes=".length()).split("-");
            exchange.getResponseHeaders().add("ETag", "\"" + Arrays.hashCode(body) + "\"");
            exchange.getResponseHeaders().add("Content-Range", "bytes " + ends[0] + "-" + ends[1] + "/" + body.length);
            body = Arrays.copyOfRange(body, Integer.parseInt(ends[0]), Integer.parseInt(ends[1]) + 1);
            code = 206;
        }
        try (exchange) {
            exchange.sendResponseHeaders(code, servesRanges ? body.length : 0);
            exchange.getResponseBody()
                    .write(body, 0, requestsToCut.getAndDecrement() > 0 ? body.length / 2 : body.length);
            bytesSent.addAndGet(body.length);
        }
    }
}
