package dev.tidewater.debezium.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.PipelineException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What has been learned of a topic. It is stored as a line for the key, and then the encoding's own text.
 *
 * @param key the sorted names in the messages' keys; empty if those have no names, and null until one has been seen
 * @param rows empty while nothing is known
 */
public record Knowledge(@Nullable List<String> key, String rows) {
    private static final String UNSEEN = "?";

    public static Knowledge parse(String text) {
        if (text.isEmpty()) {
            return new Knowledge(null, "");
        }
        int end = text.indexOf('\n');
        if (end < 0) {
            throw new PipelineException("The stored columns were learned by another format than Debezium's. Go on with"
                    + " that one, or give the pipeline a new name.");
        }
        String line = text.substring(0, end);
        List<String> key = line.equals(UNSEEN)
                ? null
                : Arrays.stream(line.split(","))
                        .filter(name -> !name.isEmpty())
                        .map(name -> URLDecoder.decode(name, UTF_8))
                        .toList();
        return new Knowledge(key, text.substring(line.length() + 1));
    }

    String text() {
        String line = key == null
                ? UNSEEN
                : key.stream().map(name -> URLEncoder.encode(name, UTF_8)).collect(Collectors.joining(","));
        return rows.isEmpty() ? "" : line + "\n" + rows;
    }
}
