package dev.tidewater.internal.route;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A table's full name with gaps in braces, such as {@code db.events_{value}}. What fills a gap cannot leave it. */
public record NameTemplate(String text) implements Serializable {
    private static final int LONGEST_PART = 200;
    private static final Pattern GAP = Pattern.compile("\\{([^{}]*)}");
    private static final Pattern PART = Pattern.compile("\\w[\\w-]{0," + (LONGEST_PART - 1) + "}");

    /** Checks that it has a gap, and only gaps of these names. */
    public static NameTemplate of(String text, List<String> gaps) {
        List<String> found =
                GAP.matcher(text).results().map(gap -> gap.group(1)).toList();
        if (found.isEmpty() || !gaps.containsAll(found)) {
            throw new PipelineException("The routes' name '" + text + "' must hold "
                    + gaps.stream().map(gap -> "{" + gap + "}").collect(Collectors.joining(" or "))
                    + ", and nothing else in braces");
        }
        return new NameTemplate(text);
    }

    /**
     * Returns text from a record that is safe as a name, or a part of one.
     *
     * @throws BadRecordException if it is not
     */
    static String requirePart(@Nullable String part, String origin) {
        if (part == null) {
            throw new BadRecordException(origin + " is null, so it names no table");
        }
        if (!PART.matcher(part).matches()) {
            String shown = part.length() > LONGEST_PART ? part.substring(0, LONGEST_PART) + "..." : part;
            throw new BadRecordException(origin + " is \"" + shown.replaceAll("\\p{Cntrl}", "?")
                    + "\", which cannot be in a table's name: that takes up to " + LONGEST_PART
                    + " ASCII letters, digits, '_' and '-', with no '-' first");
        }
        return part;
    }

    /** The namespaces before the first gap, if there are any. */
    public Optional<String> namespace() {
        int end = text.lastIndexOf('.', text.indexOf('{'));
        return end < 0 ? Optional.empty() : Optional.of(text.substring(0, end));
    }

    String fill(UnaryOperator<String> gaps) {
        return GAP.matcher(text).replaceAll(gap -> Matcher.quoteReplacement(gaps.apply(gap.group(1))));
    }

    @Override
    public String toString() {
        return text;
    }
}
