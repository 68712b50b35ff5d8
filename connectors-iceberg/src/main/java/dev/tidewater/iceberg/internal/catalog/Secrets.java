package dev.tidewater.iceberg.internal.catalog;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The secrets among a catalog's properties. Drivers and servers quote them in their errors. */
final class Secrets implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final String SECRET_NAME = "secret|password|pwd|token|credential|key|authorization|sas|signature";
    private static final Pattern SECRET_PROPERTY = Pattern.compile("(?i)" + SECRET_NAME + "|connection-string");
    private static final Pattern SECRET_IN_URI =
            Pattern.compile("(?i)//[^/:@]*:([^/]+)@|:[^/:@]+/([^/@]+)@|(?:" + SECRET_NAME + ")=([^&;]+)");

    private final List<String> values;

    private Secrets(List<String> values) {
        this.values = values;
    }

    static Secrets in(Map<String, String> properties) {
        List<String> values = new ArrayList<>();
        for (Map.Entry<String, String> property : properties.entrySet()) {
            String value = property.getValue();
            if (SECRET_PROPERTY.matcher(property.getKey()).find() && !value.equals("true") && !value.equals("false")) {
                values.add(value);
                // The last part of "client:secret" or "Bearer secret" also travels alone.
                values.add(value.substring(Math.max(value.indexOf(':'), value.indexOf(' ')) + 1));
            }
            Matcher inUri = SECRET_IN_URI.matcher(value);
            while (inUri.find()) {
                for (int group = 1; group <= inUri.groupCount(); group++) {
                    if (inUri.group(group) != null) {
                        values.add(inUri.group(group));
                    }
                }
            }
        }
        values.removeAll(List.of(""));
        return new Secrets(values);
    }

    String hide(String text) {
        String hidden = text;
        for (String value : values.stream()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList()) {
            hidden = hidden.replace(value, "***");
        }
        return hidden;
    }

    /** Returns the failure itself if it shows no secret, or else a copy of its messages and stack traces. */
    Throwable hide(Throwable failure) {
        if (!showsIn(failure, Faults.MAX_CAUSES)) {
            return failure;
        }
        List<Throwable> chain = Faults.chain(failure);
        Throwable copy = null;
        for (int i = chain.size() - 1; i >= 0; i--) {
            copy = new RuntimeException(hide(chain.get(i).toString()), copy);
            copy.setStackTrace(chain.get(i).getStackTrace());
        }
        return copy == null ? failure : copy;
    }

    private boolean showsIn(@Nullable Throwable failure, int depth) {
        if (failure == null || depth == 0) {
            return false;
        }
        for (Throwable suppressed : failure.getSuppressed()) {
            if (showsIn(suppressed, depth - 1)) {
                return true;
            }
        }
        return values.stream().anyMatch(failure.toString()::contains) || showsIn(failure.getCause(), depth - 1);
    }
}
