package dev.tidewater.local.internal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** The file in which a server tells the JVM that started it where it serves requests, once it does. */
public final class ServerAddress {
    private static final String FILE = "uri";

    private ServerAddress() {}

    public static boolean isPublished(Path directory) {
        return Files.exists(directory.resolve(FILE));
    }

    public static URI read(Path directory) {
        try {
            return URI.create(Files.readString(directory.resolve(FILE)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void publish(Path directory, URI uri) throws IOException {
        Path draft = Files.writeString(directory.resolve(FILE + ".draft"), uri.toString());
        Files.move(draft, directory.resolve(FILE), StandardCopyOption.ATOMIC_MOVE);
    }
}
