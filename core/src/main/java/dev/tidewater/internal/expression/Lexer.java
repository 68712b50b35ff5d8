package dev.tidewater.internal.expression;

import static dev.tidewater.internal.expression.Lexeme.symbol;

import dev.tidewater.PipelineException;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Splits an expression into lexemes, and so decides what is a keyword. JSqlParser's own lexer serves every dialect at
 * once: it reserves hundreds of words that are ordinary column names, and splits {@code "a.b"} inside its quotes.
 */
final class Lexer {
    static final int MAX_LENGTH = 1_000_000;
    static final int MAX_NESTING = 32;
    private static final int MAX_NUMBER_LENGTH = 100;

    private static final Set<String> KEYWORDS =
            Set.of("AND", "OR", "NOT", "IS", "BETWEEN", "IN", "LIKE", "CASE", "WHEN", "THEN", "ELSE", "AS", "DISTINCT");
    private static final Set<String> LITERAL_TYPES = Set.of("DATE", "TIME", "TIMESTAMP", "TIMESTAMPTZ", "UUID");
    private static final Pattern WORD = Pattern.compile("[\\p{L}_][\\p{L}\\p{M}\\p{N}_]*");
    private static final Pattern NUMBER = Pattern.compile("(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,4})?");
    private static final Pattern SYMBOL = Pattern.compile("<=>|==|<>|<=|>=|!=|\\|\\||<<|>>|->|=>|[-+*/%=<>(),\\[\\]]");
    private static final Pattern INTERVAL = Pattern.compile(
            "('\\s*[-+]?\\d{1,18}\\s*'\\s*|\\d{1,18}\\s+)[A-Za-z]+\\b|'\\s*[-+]?\\d{1,18}\\s*[A-Za-z]+\\s*'");
    // Operators of other dialects, which would otherwise pass as two of ours.
    private static final Set<String> FOREIGN_SYMBOLS = Set.of("<=>", "==", "<<", ">>", "->", "=>");

    private final String text;
    private final List<Lexeme> lexemes = new ArrayList<>();
    // For each level that is open: a bracket, CASE, or the name of a function.
    private final Deque<String> open = new ArrayDeque<>();
    private int position;

    private Lexer(String text) {
        this.text = text;
    }

    static List<Lexeme> split(String text) {
        if (text.length() > MAX_LENGTH) {
            throw new PipelineException("it is longer than the limit of " + MAX_LENGTH + " characters");
        }
        Lexer lexer = new Lexer(text);
        while (lexer.skipBlanks()) {
            lexer.add(lexer.next());
        }
        return lexer.lexemes;
    }

    private void add(Lexeme lexeme) {
        if (lexeme.is("[")) {
            requireRoom(Postfix.wrap(lexemes, "element_at", lexeme) + 1);
            open.push("[");
        } else if (lexeme.is("]") || lexeme.nesting() < 0) {
            if (open.isEmpty() || lexeme.is("]") != open.pop().equals("[")) {
                throw lexeme.unexpected();
            }
            lexemes.add(lexeme.is("]") ? symbol(lexeme.start(), ")") : lexeme);
            addFields();
        } else if (lexeme.nesting() > 0) {
            requireRoom(1);
            Lexeme previous = lexemes.isEmpty() ? lexeme : lexemes.get(lexemes.size() - 1);
            open.push(previous.kind() == Lexeme.Kind.FUNCTION ? previous.text() : lexeme.text());
            lexemes.add(lexeme);
        } else {
            lexemes.add(lexeme.is("IN") && "position".equals(open.peek()) ? symbol(lexeme.start(), ",") : lexeme);
        }
    }

    private void addFields() {
        while (at(".")) {
            int start = position;
            requireRoom(Postfix.wrap(lexemes, Postfix.FIELD, symbol(start, ".")) + 1);
            lexemes.add(operand(start, new Syntax.Literal(field(start))));
            lexemes.add(symbol(start, ")"));
        }
    }

    private void requireRoom(int levels) {
        if (open.size() + levels > MAX_NESTING) {
            throw new PipelineException("brackets and CASE are nested deeper than the limit of " + MAX_NESTING);
        }
    }

    private Lexeme next() {
        int start = position;
        if (at("'")) {
            return operand(start, new Syntax.Literal(quoted()));
        }
        if (at("\"") || at("`")) {
            return name(start, quoted());
        }
        String word = take(WORD);
        if (word != null) {
            return word(start, word);
        }
        String number = take(NUMBER);
        if (number != null) {
            if (take(WORD) != null || number.length() > MAX_NUMBER_LENGTH) {
                throw symbol(start, text.substring(start, position)).unexpected();
            }
            return operand(start, new Syntax.Literal(new BigDecimal(number)));
        }
        String symbol = take(SYMBOL);
        if (symbol == null || FOREIGN_SYMBOLS.contains(symbol)) {
            throw symbol(start, symbol == null ? Character.toString(text.codePointAt(start)) : symbol)
                    .unexpected();
        }
        return symbol(start, symbol);
    }

    private Lexeme word(int start, String word) {
        if (at(".")) {
            return name(start, word);
        }
        String upper = word.toUpperCase(Locale.ROOT);
        if (upper.equals("AS") && !open.isEmpty()) {
            return type(start);
        }
        if (isKeyword(upper)) {
            return symbol(start, upper);
        }
        if (upper.equals("NULL") || upper.equals("TRUE") || upper.equals("FALSE")) {
            return operand(start, new Syntax.Literal(upper.equals("NULL") ? null : Boolean.valueOf(upper)));
        }
        skipBlanks();
        if (at("(")) {
            return new Lexeme(Lexeme.Kind.FUNCTION, word.toLowerCase(Locale.ROOT), start, null);
        }
        if (at("'") && LITERAL_TYPES.contains(upper)) {
            return operand(start, new Syntax.TypedLiteral(upper.toLowerCase(Locale.ROOT), quoted()));
        }
        if (upper.equals("INTERVAL")
                && (at("'") || (position < text.length() && Character.isDigit(text.charAt(position))))) {
            return interval(start);
        }
        return operand(start, new Syntax.Name(List.of(word)));
    }

    private Lexeme interval(int start) {
        String interval = take(INTERVAL);
        if (interval == null) {
            throw new PipelineException("the INTERVAL at character " + (start + 1)
                    + " must be one whole number and its unit, as in INTERVAL '90' MINUTE");
        }
        long amount = Long.parseLong(interval.replaceAll("[^-\\d]", ""));
        return operand(start, new Syntax.Interval(amount, Unit.named(interval.replaceAll("[^A-Za-z]", ""))));
    }

    // END, ESCAPE and FROM are keywords only where no name could stand.
    private boolean isKeyword(String word) {
        if (lexemes.isEmpty()) {
            return KEYWORDS.contains(word);
        }
        Lexeme previous = lexemes.get(lexemes.size() - 1);
        return switch (word) {
            case "END", "ESCAPE" -> previous.kind() == Lexeme.Kind.OPERAND || previous.nesting() < 0;
            case "FROM" -> previous.is("DISTINCT");
            default -> KEYWORDS.contains(word);
        };
    }

    private Lexeme name(int start, String first) {
        List<String> path = new ArrayList<>(List.of(first));
        while (at(".")) {
            path.add(field(start));
        }
        return operand(start, new Syntax.Name(path));
    }

    /** Moves past a dot and the name after it. */
    private String field(int start) {
        position++;
        String field = at("\"") || at("`") ? quoted() : take(WORD);
        if (field == null) {
            throw symbol(start, text.substring(start, Math.min(position + 1, text.length())))
                    .unexpected();
        }
        return field;
    }

    private Lexeme type(int start) {
        int from = position;
        for (int depth = 0; position < text.length() && (depth > 0 || !at(")")); position++) {
            if (at("(")) {
                depth++;
            } else if (at(")")) {
                depth--;
            }
        }
        return new Lexeme(Lexeme.Kind.TYPE, text.substring(from, position).strip(), start, null);
    }

    private String quoted() {
        int start = position;
        String quote = text.substring(start, start + 1);
        do {
            position = text.indexOf(quote, position + 1) + 1;
            if (position == 0) {
                throw new PipelineException("the " + quote + " at character " + (start + 1) + " is not closed");
            }
        } while (at(quote));
        return text.substring(start + 1, position - 1).replace(quote + quote, quote);
    }

    /** Moves past white space and comments, and returns whether any text is left. */
    private boolean skipBlanks() {
        while (position < text.length()) {
            if (Character.isWhitespace(text.charAt(position))) {
                position++;
            } else if (at("--")) {
                int end = text.indexOf('\n', position);
                position = end < 0 ? text.length() : end;
            } else if (at("/*")) {
                int end = text.indexOf("*/", position + 2);
                if (end < 0) {
                    throw new PipelineException("the comment at character " + (position + 1) + " is not closed");
                }
                position = end + 2;
            } else {
                return true;
            }
        }
        return false;
    }

    private boolean at(String prefix) {
        return text.startsWith(prefix, position);
    }

    private @Nullable String take(Pattern pattern) {
        Matcher matcher = pattern.matcher(text).region(position, text.length());
        if (!matcher.lookingAt()) {
            return null;
        }
        position = matcher.end();
        return matcher.group();
    }

    private Lexeme operand(int start, Syntax operand) {
        return new Lexeme(Lexeme.Kind.OPERAND, text.substring(start, position).strip(), start, operand);
    }
}
