package dev.tidewater.files.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.spi.Durations;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a user has said about reading files, whatever their format.
 *
 * @param quietTime null unless the folder is watched
 */
public record ReadOptions(
        String charset, List<String> excluded, @Nullable Duration quietTime, boolean trustsTimes)
        implements Serializable {
    public static final ReadOptions DEFAULTS = new ReadOptions(UTF_8.name(), List.of(), null, false);

    public ReadOptions withCharset(Charset other) {
        return new ReadOptions(other.name(), excluded, quietTime, trustsTimes);
    }

    public ReadOptions excluding(String glob) {
        Selection.matcher(glob);
        return new ReadOptions(
                charset, Stream.concat(excluded.stream(), Stream.of(glob)).toList(), quietTime, trustsTimes);
    }

    public ReadOptions watching(Duration quiet) {
        if (quiet.isNegative()) {
            throw new IllegalArgumentException("The quiet time is negative: " + quiet);
        }
        return new ReadOptions(charset, excluded, quiet, trustsTimes);
    }

    public ReadOptions trustingTimes() {
        return new ReadOptions(charset, excluded, quietTime, true);
    }

    boolean isUtf8() {
        return charset.equals(UTF_8.name());
    }

    /** The options that are not at their defaults, as the calls that set them. */
    @Override
    public String toString() {
        StringBuilder calls = new StringBuilder(isUtf8() ? "" : ".charset(" + charset + ")");
        excluded.forEach(glob -> calls.append(".excluding(").append(glob).append(')'));
        calls.append(trustsTimes ? ".trustFileTimes()" : "");
        return calls + (quietTime == null ? "" : ".watch(" + Durations.describe(quietTime) + ")");
    }
}
