package dev.tidewater;

import dev.tidewater.internal.function.FunctionCode;
import dev.tidewater.internal.function.Location;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.net.URI;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A function from string to string in a jar or in one Java source file, for {@link Flow#mapText(UserFunction)}.
 *
 * <pre>{@code
 * flow.mapText(UserFunction.from("https://example.com/Shout.java").sha256(hex))
 * }</pre>
 *
 * <p>The code holds a class that implements {@code Function<String, String>} and has a constructor without arguments,
 * or a class with one {@code public static String} method of one {@code String}. It sees the JDK and its own jar.
 *
 * <p>It is fetched and compiled once, when the pipeline first starts, and travels to the tasks as bytes. It runs with
 * all the rights of the process, so pin code from a network with {@link #sha256}.
 */
public final class UserFunction implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Location location;
    private final @Nullable String sha256;
    private final @Nullable String className;
    private @Nullable FunctionCode code;

    private UserFunction(Location location, @Nullable String sha256, @Nullable String className) {
        this.location = location;
        this.sha256 = sha256;
        this.className = className;
    }

    /**
     * The function at a {@code file}, {@code http} or {@code https} URI, or at a plain path. A user and password in the
     * URI are sent as basic authentication. They and the query are never printed, and never sent to the tasks.
     */
    public static UserFunction from(String uriOrPath) {
        return new UserFunction(Location.of(uriOrPath), null, null);
    }

    /** The function at a URI, as {@link #from(String)} reads it. */
    public static UserFunction from(URI uri) {
        return from(uri.toString());
    }

    /** The function in a file. */
    public static UserFunction from(Path file) {
        return from(file.toUri());
    }

    /** Refuses to start unless the file has this SHA-256, in hexadecimal. It is checked before any of it is used. */
    public UserFunction sha256(String hex) {
        if (!hex.matches("\\p{XDigit}{64}")) {
            throw new IllegalArgumentException("A SHA-256 is 64 hexadecimal digits: '" + hex + "'");
        }
        return new UserFunction(location, hex.toLowerCase(Locale.ROOT), className);
    }

    /** Names the class, with its package, where several could be meant. */
    public UserFunction className(String name) {
        return new UserFunction(location, sha256, Objects.requireNonNull(name, "name"));
    }

    /** A new instance of the function, for one task. */
    Mapper<String, String> instantiate() {
        return code().instantiate();
    }

    private synchronized FunctionCode code() {
        if (code == null) {
            code = FunctionCode.fetch(location, sha256, className);
        }
        return code;
    }

    // A copy must never fetch for itself, or two tasks could run different code.
    private void writeObject(ObjectOutputStream out) throws IOException {
        code();
        out.defaultWriteObject();
    }

    /** Where the function is from, without credentials. */
    @Override
    public String toString() {
        return (className == null ? "" : className + " in ") + location + (sha256 == null ? "" : ", SHA-256 " + sha256);
    }
}
