package dev.tidewater.registry.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.HttpFaults;
import dev.tidewater.spi.TransientException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.security.cert.CertificateException;
import java.util.Map;
import java.util.Objects;
import javax.net.ssl.HttpsURLConnection;
import org.jspecify.annotations.Nullable;

/** Requests to a registry, on the JDK's older client, which starts no threads and loads few classes. */
final class Rest {
    private static final String MEDIA_TYPE = "application/vnd.schemaregistry.v1+json";
    private static final int MAX_ANSWER_BYTES = 16 << 20;
    private static final int MAX_MESSAGE_CHARS = 1000;

    private final Access access;
    private volatile int preferredUrl;

    Rest(Access access) {
        this.access = access;
    }

    /**
     * Posts a body, or without one gets the path.
     *
     * @throws TransientException if no URL gives an answer that would be the same later
     */
    Answer call(String path, @Nullable Map<String, ?> body) {
        int count = access.urls().size();
        int first = preferredUrl;
        for (int tried = 0; ; tried++) {
            int index = (first + tried) % count;
            try {
                Answer answer = callOne(access.urls().get(index) + path, body);
                preferredUrl = index;
                return answer;
            } catch (TransientException e) {
                if (tried == count - 1) {
                    throw e;
                }
            }
        }
    }

    private Answer callOne(String url, @Nullable Map<String, ?> body) {
        String request = (body == null ? "GET " : "POST ") + url;
        Answer answer;
        try {
            answer = exchange(request, url, body);
        } catch (IOException e) {
            String message = "Cannot reach the schema registry (" + request + "): " + e;
            throw isRefusedCertificate(e) ? new PipelineException(message, e) : new TransientException(message, e);
        }
        int status = answer.status();
        if (HttpFaults.statusMayPass(status) || status < 0) {
            throw new TransientException(answer.describe(), null);
        }
        return answer;
    }

    private Answer exchange(String request, String url, @Nullable Map<String, ?> body) throws IOException {
        HttpURLConnection connection =
                (HttpURLConnection) URI.create(url).toURL().openConnection();
        if ((access.trust() != null || access.keys() != null) && connection instanceof HttpsURLConnection secure) {
            secure.setSSLSocketFactory(Tls.sockets(access));
        }
        connection.setConnectTimeout(access.timeoutMillis());
        connection.setReadTimeout(access.timeoutMillis());
        // A redirect could take the credentials elsewhere.
        connection.setInstanceFollowRedirects(false);
        connection.setRequestProperty("Accept", MEDIA_TYPE + ", application/json");
        access.headers().forEach(connection::setRequestProperty);
        if (access.login() != null) {
            connection.setRequestProperty("Authorization", access.login().authorization());
        }
        if (body != null) {
            connection.setDoOutput(true);
            connection.setRequestProperty("Content-Type", MEDIA_TYPE);
            try (OutputStream out = connection.getOutputStream()) {
                out.write(Documents.print(body).getBytes(UTF_8));
            }
        }
        int status = connection.getResponseCode();
        try (InputStream in = status < HttpURLConnection.HTTP_BAD_REQUEST
                ? connection.getInputStream()
                : connection.getErrorStream()) {
            byte[] bytes = in == null ? new byte[0] : in.readNBytes(MAX_ANSWER_BYTES + 1);
            if (bytes.length > MAX_ANSWER_BYTES) {
                throw new PipelineException("The schema registry's answer to " + request + " is over 16 MiB");
            }
            if (in != null && bytes.length < connection.getContentLengthLong()) {
                throw new IOException("the answer was cut short");
            }
            return new Answer(request, status, Documents.parseAnswer(request, new String(bytes, UTF_8)));
        }
    }

    private static boolean isRefusedCertificate(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            String message = Objects.toString(cause.getMessage(), "");
            if (cause instanceof CertificateException
                    || (message.startsWith("Received fatal alert") && message.contains("certificate"))) {
                return true;
            }
        }
        return false;
    }

    /** What the registry said. */
    record Answer(String request, int status, Map<?, ?> body) {
        /** Whether it has the registry's own code for this error, which a 404 from anything else lacks. */
        boolean isError(int code) {
            return Integer.toString(code).equals(body.get("error_code"));
        }

        /** A member that an answer of success has. */
        String text(String name) {
            if (status != HttpURLConnection.HTTP_OK || !(body.get(name) instanceof String text)) {
                throw new PipelineException(describe() + advice());
            }
            return text;
        }

        int number(String name) {
            return Integer.parseInt(text(name));
        }

        String describe() {
            String message = Objects.toString(body.get("message"), "");
            return "The schema registry answered " + request + " with status " + status
                    + (message.isEmpty()
                            ? ""
                            : ": " + message.substring(0, Math.min(message.length(), MAX_MESSAGE_CHARS)));
        }

        private String advice() {
            if (status == HttpURLConnection.HTTP_UNAUTHORIZED || status == HttpURLConnection.HTTP_FORBIDDEN) {
                return ". Check what basicAuth or bearerAuth is given, and what that user may do.";
            }
            boolean fromRegistry = body.get("error_code") instanceof String code && code.length() > 3;
            return fromRegistry || status > HttpURLConnection.HTTP_BAD_METHOD
                    ? ""
                    : ". That is not a registry's answer: check the base URL and its path.";
        }
    }
}
