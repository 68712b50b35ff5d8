package dev.tidewater.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** A server's jars, which the build lists in a resource so that they stay off the class path of this module's users. */
final class ServerClassPath {
    private ServerClassPath() {}

    static String of(String server) {
        String resource = server + ".classpath";
        try (InputStream listing = ServerClassPath.class.getResourceAsStream(resource)) {
            if (listing == null) {
                throw new IllegalStateException(resource + " is missing. Build local-services with Maven to make it.");
            }
            return new String(listing.readAllBytes(), UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
