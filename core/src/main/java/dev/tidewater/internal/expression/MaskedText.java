package dev.tidewater.internal.expression;

import dev.tidewater.PipelineException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An expression as JSqlParser gets to see it, with each name, literal and type replaced by {@code x} and its index.
 * The parser thus meets no keyword but ours, and none of the modifiers of other dialects.
 */
final class MaskedText {
    static final int MAX_DEPTH = 200;
    private static final Set<String> TRUTH_VALUES = Set.of("TRUE", "FALSE", "NULL");

    private final List<Lexeme> lexemes;
    private final int[] maskedStarts;

    MaskedText(List<Lexeme> lexemes) {
        this.lexemes = lexemes;
        this.maskedStarts = new int[lexemes.size()];
    }

    String masked() {
        StringBuilder masked = new StringBuilder();
        BitSet inSubject = new BitSet();
        int nesting = 0;
        int negations = 0;
        for (int i = 0; i < lexemes.size(); i++) {
            Lexeme lexeme = lexemes.get(i);
            nesting += lexeme.nesting();
            maskedStarts[i] = masked.length();
            // The parser recurses for each NOT, until AND, OR or a comma ends their operand.
            if (lexeme.is("NOT") && ++negations > MAX_DEPTH) {
                throw tooDeep();
            } else if (lexeme.is("AND") || lexeme.is("OR") || lexeme.is("WHEN") || lexeme.is(",")) {
                negations = 0;
            }
            // The parser reads CASE as a column when a sign follows it, so a subject goes in brackets.
            if (lexeme.is("CASE")
                    && i + 1 < lexemes.size()
                    && !lexemes.get(i + 1).is("WHEN")) {
                masked.append("CASE (");
                inSubject.set(nesting);
            } else if (lexeme.is("WHEN") && inSubject.get(nesting)) {
                masked.append(") WHEN");
                inSubject.clear(nesting);
            } else if (lexeme.kind() == Lexeme.Kind.SYMBOL) {
                masked.append(lexeme.text());
            } else if (i > 0 && lexemes.get(i - 1).is("ESCAPE")) {
                // After anything but a string, the parser would read on through AND and OR.
                masked.append("'x").append(i).append('\'');
            } else if (i > 0
                    && followsIs(i)
                    && TRUTH_VALUES.contains(lexeme.text().toUpperCase(Locale.ROOT))) {
                masked.append(lexeme.text());
            } else {
                // A cast passes as a function of its operand and its type.
                masked.append(lexeme.kind() == Lexeme.Kind.TYPE ? ",x" : "x").append(i);
            }
            masked.append(' ');
        }
        // The parser takes Oracle's outer join marker after almost any operand.
        if (masked.indexOf("( + )") >= 0) {
            throw unsupported("(+)");
        }
        return masked.toString();
    }

    private boolean followsIs(int index) {
        Lexeme previous = lexemes.get(index - 1);
        return previous.is("IS") || (previous.is("NOT") && index > 1 && followsIs(index - 1));
    }

    Syntax operand(String mask) {
        Lexeme lexeme = lexeme(mask);
        if (lexeme.operand() == null) {
            throw lexeme.unexpected();
        }
        return lexeme.operand();
    }

    Lexeme lexeme(String mask) {
        if (!mask.startsWith("x") || !mask.chars().skip(1).allMatch(Character::isDigit)) {
            throw unsupported(mask);
        }
        return lexemes.get(Integer.parseInt(mask.substring(1)));
    }

    Lexeme lexemeAt(int maskedIndex) {
        int found = Arrays.binarySearch(maskedStarts, maskedIndex);
        return lexemes.get(found >= 0 ? found : -found - 2);
    }

    PipelineException unsupported(String masked) {
        String written = Pattern.compile("x\\d+")
                .matcher(masked)
                .replaceAll(
                        mask -> Matcher.quoteReplacement(lexeme(mask.group()).text()));
        return new PipelineException(Formula.quote(written) + " is not supported");
    }

    static PipelineException tooDeep() {
        return new PipelineException("operators are nested deeper than the limit of " + MAX_DEPTH);
    }
}
