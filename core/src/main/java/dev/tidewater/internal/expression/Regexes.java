package dev.tidewater.internal.expression;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.Column;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.iceberg.types.Type;

/** The functions of Java's regular expressions. The pattern is a literal, so it is checked and compiled at start. */
final class Regexes {
    private static final int MAX_STEPS = 100_000_000;

    @FunctionalInterface
    private interface Kernel {
        void append(Matcher matcher, String text, Column output);
    }

    private Regexes() {}

    static Expression like(Arguments call) {
        return matching(call, Arguments.BOOLEAN, (matcher, text, out) -> ((BooleanColumn) out).append(matcher.find()));
    }

    static Expression extract(Arguments call) {
        long group = call.literalWholeOrZero(2);
        if (group < 0 || group > pattern(call).matcher("").groupCount()) {
            throw new PipelineException("the pattern has no group " + group);
        }
        return matching(call, Arguments.STRING, (matcher, text, out) -> {
            String found = matcher.find() ? matcher.group((int) group) : null;
            if (found == null) {
                out.appendNull();
            } else {
                Texts.append(out, found);
            }
        });
    }

    static Expression replace(Arguments call) {
        String replacement = call.literalText(2);
        checkReplacement(pattern(call), replacement);
        return matching(call, Arguments.STRING, (matcher, text, out) -> {
            StringBuilder result = new StringBuilder();
            while (matcher.find()) {
                // Java also finds an empty match between the halves of a surrogate pair.
                if (matcher.end() == text.length() || !Character.isLowSurrogate(text.charAt(matcher.end()))) {
                    matcher.appendReplacement(result, replacement);
                }
            }
            Texts.append(out, matcher.appendTail(result).toString());
        });
    }

    private static void checkReplacement(Pattern pattern, String replacement) {
        // Other dialects mean a group by this, and Java would write the bare digit.
        if (replacement.replace("\\\\", "").matches("(?s).*\\\\\\d.*")) {
            throw new PipelineException("a group in the replacement is written $1, not \\1");
        }
        try {
            // The empty alternative makes a match, without which the replacement would not be read.
            Matcher matcher = Pattern.compile("|" + pattern.pattern()).matcher("");
            if (matcher.find()) {
                matcher.appendReplacement(new StringBuilder(), replacement);
            }
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new PipelineException("the replacement is not valid: " + e.getMessage(), e);
        }
    }

    private static Expression matching(Arguments call, Type type, Kernel kernel) {
        Matcher matcher = pattern(call).matcher("");
        return new RowFunction(type, List.of(call.string(0)), (in, row, out) -> {
            try {
                String text = Texts.get(in[0], row);
                kernel.append(matcher.reset(new Metered(text)), text, out);
            } catch (StackOverflowError e) {
                throw new BadRecordException("the pattern repeats a group too often on " + Spellings.quote(in[0], row));
            }
        });
    }

    private static Pattern pattern(Arguments call) {
        try {
            return Pattern.compile(call.literalText(1));
        } catch (PatternSyntaxException e) {
            throw new PipelineException("the pattern is not valid: " + e.getDescription(), e);
        }
    }

    /** Counts a matcher's reads, so that one record cannot make a pattern backtrack for ever. */
    private static final class Metered implements CharSequence {
        private final String text;
        private int steps;

        Metered(String text) {
            this.text = text;
        }

        @Override
        public char charAt(int index) {
            if (++steps > MAX_STEPS) {
                throw new BadRecordException(
                        "the pattern takes more than the limit of " + MAX_STEPS + " steps on " + Formula.quote(text));
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.substring(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
