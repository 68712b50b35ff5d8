package dev.tidewater.files.internal;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.HttpFaults;
import dev.tidewater.spi.TransientException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpResponse.BodySubscribers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * One file on a web server. If the server answers requests for ranges and names the version, tasks fetch their own
 * parts. Otherwise the file is downloaded whole, and its checksum is its version.
 */
final class HttpStorage implements Storage {
    private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(60);
    private static final Duration RANGE_TIMEOUT = Duration.ofMinutes(5);
    private static final Duration DOWNLOAD_TIMEOUT = Duration.ofHours(1);
    private static final Pattern CONTENT_RANGE = Pattern.compile("bytes (\\d{1,18})-\\d+/(\\d{1,18})");
    private static final String BY_CHECKSUM = "checksum ";
    private static final int OK = 200;
    private static final int PARTIAL_CONTENT = 206;
    private static final int RANGE_NOT_SATISFIABLE = 416;
    // Shared, because a client cannot be closed before Java 21.
    private static final HttpClient CLIENT = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NORMAL)
            .build();

    private final Location location;
    private @Nullable Download download;

    private record Download(Path copy, StoredFile file) {}

    HttpStorage(Location location) {
        this.location = location;
    }

    /** Asks with GET, since a signed URL is good for one method only. */
    @Override
    public synchronized List<StoredFile> list(Selection selection) throws IOException {
        close();
        HttpResponse<InputStream> probe = send(rangeRequest(0, 1), BodyHandlers.ofInputStream(), RANGE_TIMEOUT);
        probe.body().close();
        Optional<StoredFile> ranged = describeRange(probe, 0);
        return List.of(ranged.isPresent() ? ranged.get() : downloaded().file());
    }

    @Override
    public InputStream open(StoredFile file, long offset) throws IOException {
        if (!file.version().startsWith(BY_CHECKSUM)) {
            return new FetchingStream(file, offset, (from, length) -> fetch(file, from, length));
        }
        Download whole = downloaded();
        if (!whole.file().equals(file)) {
            throw file.changed();
        }
        LocalStorage disk = new LocalStorage(whole.copy());
        return disk.open(disk.list(new Selection("", List.of())).get(0), offset);
    }

    @Override
    public boolean showsOnlyWholeFiles() {
        return true;
    }

    @Override
    public synchronized void close() {
        if (download != null) {
            delete(download.copy());
            download = null;
        }
    }

    private byte[] fetch(StoredFile file, long offset, int length) throws IOException {
        BodyHandler<byte[]> onlyRanges = answer -> answer.statusCode() == PARTIAL_CONTENT
                ? BodySubscribers.ofByteArray()
                : BodySubscribers.replacing(new byte[0]);
        HttpResponse<byte[]> response = send(rangeRequest(offset, length), onlyRanges, RANGE_TIMEOUT);
        if (!describeRange(response, offset).equals(Optional.of(file))) {
            throw file.changed();
        }
        return response.body();
    }

    private Optional<StoredFile> describeRange(HttpResponse<?> response, long offset) {
        Matcher range = CONTENT_RANGE.matcher(
                response.headers().firstValue("Content-Range").orElse(""));
        if (response.statusCode() != PARTIAL_CONTENT || !range.matches() || Long.parseLong(range.group(1)) != offset) {
            return Optional.empty();
        }
        return response.headers()
                .firstValue("ETag")
                .or(() -> response.headers().firstValue("Last-Modified"))
                .map(version -> describe(Long.parseLong(range.group(2)), version));
    }

    private synchronized Download downloaded() throws IOException {
        if (download == null) {
            Path copy = Files.createTempFile("tidewater-download-", null);
            try {
                HttpResponse<Path> response = send(request(), BodyHandlers.ofFile(copy), DOWNLOAD_TIMEOUT);
                if (response.statusCode() != OK) {
                    throw refusal(response.statusCode());
                }
                download = new Download(copy, describe(Files.size(copy), BY_CHECKSUM + checksum(copy)));
            } catch (IOException | RuntimeException e) {
                delete(copy);
                throw e;
            }
        }
        return download;
    }

    private StoredFile describe(long size, String version) {
        String url = location.toString();
        return new StoredFile(url, url.substring(url.lastIndexOf('/') + 1), size, 0, 0, version);
    }

    private HttpRequest.Builder request() {
        return HttpRequest.newBuilder(URI.create(location.address())).timeout(ANSWER_TIMEOUT);
    }

    private HttpRequest.Builder rangeRequest(long offset, int length) {
        return request().header("Range", "bytes=" + offset + "-" + (offset + length - 1));
    }

    /** A request's own time-out ends with the headers, so the whole exchange has another. */
    private <T> HttpResponse<T> send(HttpRequest.Builder request, BodyHandler<T> body, Duration limit) {
        CompletableFuture<HttpResponse<T>> exchange = CLIENT.sendAsync(request.build(), body);
        try {
            HttpResponse<T> response = exchange.get(limit.toSeconds(), TimeUnit.SECONDS);
            int status = response.statusCode();
            if (status != OK && status != PARTIAL_CONTENT && status != RANGE_NOT_SATISFIABLE) {
                if (response.body() instanceof InputStream unread) {
                    unread.close();
                }
                throw refusal(status);
            }
            if (response.headers().firstValue("Content-Type").orElse("").startsWith("text/html")) {
                throw new PipelineException(location + " is a web page. Use the URL of the raw file.");
            }
            return response;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TransientException("Reading " + location + " was interrupted", e);
        } catch (ExecutionException | TimeoutException | IOException e) {
            // Only the kind of fault is told, since its text may quote a signed URL that the server redirected to.
            Throwable fault = e.getCause() == null ? e : e.getCause();
            String message = "Cannot read " + location + ": ";
            throw fault instanceof SSLHandshakeException
                    ? new PipelineException(message + fault)
                    : new TransientException(message + fault.getClass().getName(), null);
        } finally {
            exchange.cancel(true);
        }
    }

    private PipelineException refusal(int status) {
        String message = "Cannot read " + location + ": the server answered with status " + status;
        return HttpFaults.statusMayPass(status)
                ? new TransientException(message, null)
                : new PipelineException(message);
    }

    private static long checksum(Path file) throws IOException {
        try (CheckedInputStream input = new CheckedInputStream(Files.newInputStream(file), new CRC32C())) {
            input.transferTo(OutputStream.nullOutputStream());
            return input.getChecksum().getValue();
        }
    }

    private static void delete(Path copy) {
        try {
            Files.deleteIfExists(copy);
        } catch (IOException e) {
            LoggerFactory.getLogger(HttpStorage.class).warn("The download {} was left behind", copy, e);
        }
    }
}
