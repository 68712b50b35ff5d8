package dev.tidewater.cli.internal.commands;

import dev.tidewater.Counter;
import dev.tidewater.JobStatus;
import dev.tidewater.RunResult;
import dev.tidewater.cli.internal.JsonText;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;

/** The library's results, as objects for JSON and as words. */
final class Reports {
    private Reports() {}

    static Map<String, Object> of(RunResult result) {
        Map<String, Object> object = JsonText.object("commits", result.commits());
        for (Counter counter : Counter.values()) {
            object.put(camelCase(counter.name()), result.count(counter));
        }
        // As text, since many readers of JSON round a number of 19 digits.
        object.put(
                "snapshotId",
                result.snapshotId().stream().mapToObj(Long::toString).findFirst());
        object.put("completeThrough", result.completeThrough());
        object.put("positions", new TreeMap<>(result.positions()));
        return object;
    }

    static Map<String, Object> of(JobStatus status) {
        return JsonText.object(
                "health", status.health(),
                "lag", status.lag(),
                "uncommittedOffsets", status.uncommittedOffsets(),
                "rowsPerSecond", Math.round(status.rowsPerSecond()),
                "badRecords", status.badRecords(),
                "heapBytes", status.heapBytes(),
                "secondsSinceLastCommit", status.sinceLastCommit().toSeconds(),
                "committed", of(status.committed()));
    }

    static String count(long number) {
        StringBuilder digits = new StringBuilder(Long.toString(number));
        for (int at = digits.length() - 3; at > (number < 0 ? 1 : 0); at -= 3) {
            digits.insert(at, ',');
        }
        return digits.toString();
    }

    static String count(OptionalLong number) {
        return number.isPresent() ? count(number.getAsLong()) : "unknown";
    }

    private static String camelCase(String constant) {
        StringBuilder name = new StringBuilder(constant.toLowerCase(Locale.ROOT));
        for (int at = name.indexOf("_"); at >= 0; at = name.indexOf("_")) {
            name.deleteCharAt(at).setCharAt(at, Character.toUpperCase(name.charAt(at)));
        }
        return name.toString();
    }
}
