package dev.tidewater.files.internal;

import java.io.Serializable;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where files are. Its {@code toString()} shows no secret; its address and its properties may hold some.
 *
 * @param address an absolute path or a URL, of a file or a folder
 * @param glob what files below that folder must match; empty for all
 */
public record Location(Kind kind, String address, String glob, Map<String, String> properties) implements Serializable {
    private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]+):/");
    private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");
    private static final Pattern BUCKET = Pattern.compile("\\w+://[\\w.-]+(/.*)?");

    /** The system that holds the files. */
    public enum Kind {
        LOCAL,
        HTTP,
        S3
    }

    public static Location of(Path path) {
        return new Location(Kind.LOCAL, path.toAbsolutePath().normalize().toString(), "", Map.of());
    }

    public static Location parse(String text) {
        if (text.isBlank()) {
            throw new IllegalArgumentException("The location of the files is empty");
        }
        Matcher scheme = SCHEME.matcher(text);
        if (!scheme.lookingAt()) {
            return local(text);
        }
        return switch (scheme.group(1).toLowerCase(Locale.ROOT)) {
            case "file" ->
                local(URI.create(text.replace(" ", "%20").replace("?", "%3F")).getPath());
            case "http", "https" -> http(text);
            case "s3", "s3a" -> s3(text);
            default ->
                throw new IllegalArgumentException("Files cannot be reached through '" + scheme.group(1)
                        + ":'. Use a path, or a URL that starts with file:, http:, https: or s3:.");
        };
    }

    public Location withProperty(String name, String value) {
        if (kind != Kind.S3) {
            throw new IllegalArgumentException("Properties are for S3, and " + this + " is not there");
        }
        Map<String, String> more = new HashMap<>(properties);
        more.put(name, value);
        return new Location(kind, address, glob, Map.copyOf(more));
    }

    /** Connects. */
    Storage open() {
        return switch (kind) {
            case LOCAL -> new LocalStorage(Path.of(address));
            case HTTP -> new HttpStorage(this);
            case S3 -> new S3Storage(this);
        };
    }

    @Override
    public String toString() {
        return kind == Kind.HTTP ? address.replaceFirst("[?#].*", "") : glob.isEmpty() ? address : address + "/" + glob;
    }

    private static Location local(String text) {
        int glob = globStart(text);
        if (glob < 0 || (text.indexOf('*') < 0 && text.indexOf('?') < 0 && Files.exists(Path.of(text)))) {
            return of(Path.of(text));
        }
        return withGlob(Kind.LOCAL, of(Path.of(text.substring(0, glob))).address(), text.substring(glob));
    }

    private static Location s3(String text) {
        if (!BUCKET.matcher(text).matches()) {
            throw new IllegalArgumentException("An S3 URL must look like s3://bucket/key. Credentials go in"
                    + " .property(\"s3.access-key-id\", ...) and .property(\"s3.secret-access-key\", ...).");
        }
        int glob = globStart(text);
        String root = (glob < 0 ? text : text.substring(0, glob)).replaceFirst("/$", "");
        return glob < 0 ? new Location(Kind.S3, root, "", Map.of()) : withGlob(Kind.S3, root, text.substring(glob));
    }

    private static Location withGlob(Kind kind, String folder, String glob) {
        Selection.matcher(glob);
        return new Location(kind, folder, glob, Map.of());
    }

    /** Where the first name with a wildcard starts, or -1. */
    private static int globStart(String text) {
        Matcher wildcard = WILDCARD.matcher(text);
        return wildcard.find() ? text.lastIndexOf('/', wildcard.start()) + 1 : -1;
    }

    private static Location http(String text) {
        try {
            URI url = new URI(text.replace(" ", "%20"));
            if (url.getHost() == null || url.getRawUserInfo() != null) {
                throw new IllegalArgumentException("The URL of a file must name a host, and no user or password");
            }
            return new Location(Kind.HTTP, url.toString(), "", Map.of());
        } catch (URISyntaxException e) {
            // The cause is left out, because it repeats the URL.
            throw new IllegalArgumentException(
                    "The URL of the file is malformed at character " + (e.getIndex() + 1) + ": " + e.getReason());
        }
    }
}
