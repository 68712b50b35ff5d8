package dev.tidewater.iceberg.internal.read;

import java.util.regex.Pattern;
import org.apache.iceberg.expressions.Expression;

/** Iceberg's expressions, as the plan shows them. */
final class FilterText {
    private static final Pattern REFERENCE = Pattern.compile("ref\\(name=\"([^\"]*)\"\\)");

    private FilterText() {}

    static String of(Expression filter) {
        return REFERENCE.matcher(filter.toString()).replaceAll("$1");
    }
}
