package dev.tidewater.text.internal;

import dev.tidewater.PipelineException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.iceberg.Schema;

/**
 * All that inference knows, and its text. That is stored with every commit, so it is short and needs no escape in JSON:
 *
 * <pre>
 * v1 id:l,tags:[s,geo:{lat:d,lon:d},id=id_string:s,n:(int);1000;labels
 * </pre>
 *
 * <p>Each column is its key, its name if that differs, {@code [} or {@code <} for each list or map, and the code of its
 * {@link BaseType}. A tilde makes the next character plain.
 *
 * @param closed the paths of the objects that had more keys than the limit allowed, and get no further ones
 */
record Learned(List<KnownColumn> columns, Collection<String> closed) {
    private static final String VERSION = "v1 ";
    private static final String SPECIAL = "~,:=;})";

    /** Objects that were closed under another limit than this one are open again. */
    static Learned parse(String text, int maxColumns) {
        if (text.isEmpty()) {
            return new Learned(List.of(), List.of());
        }
        Parser parser = new Parser(text);
        List<KnownColumn> columns = parser.columns(1);
        boolean sameLimit = parser.take(';') && parser.word().equals(Integer.toString(maxColumns));
        List<String> closed = new ArrayList<>();
        while (parser.take(';')) {
            closed.add(parser.word());
        }
        parser.require(parser.at == text.length());
        return new Learned(columns, sameLimit ? closed : List.of());
    }

    Schema schema() {
        return new Schema(KnownColumn.struct(columns, new KnownColumn.Ids()).fields());
    }

    String text(int maxColumns) {
        StringBuilder text = new StringBuilder(VERSION);
        append(text, columns);
        if (!closed.isEmpty()) {
            text.append(';').append(maxColumns);
        }
        for (String path : closed) {
            appendWord(text.append(';'), path);
        }
        return text.toString();
    }

    private static void append(StringBuilder text, List<KnownColumn> columns) {
        String separator = "";
        for (KnownColumn column : columns) {
            appendWord(text.append(separator), column.key());
            separator = ",";
            if (!column.name().equals(column.key())) {
                appendWord(text.append('='), column.name());
            }
            text.append(':');
            for (int level = 0; level < Shapes.levels(column.type()); level++) {
                text.append(Shapes.isMap(column.type(), level) ? '<' : '[');
            }
            text.append(column.base().code);
            if (column.base() == BaseType.STRUCT) {
                append(text, column.fields());
                text.append('}');
            } else if (column.base() == BaseType.DECLARED) {
                appendWord(text, column.declared());
                text.append(')');
            }
        }
    }

    private static void appendWord(StringBuilder text, String word) {
        for (int i = 0; i < word.length(); i++) {
            text.append(SPECIAL.indexOf(word.charAt(i)) < 0 ? "" : "~").append(word.charAt(i));
        }
    }

    private static final class Parser {
        private final String text;
        private int at;

        Parser(String text) {
            this.text = text;
            require(text.startsWith(VERSION));
            this.at = VERSION.length();
        }

        List<KnownColumn> columns(int depth) {
            List<KnownColumn> columns = new ArrayList<>();
            if (depth > 1 || (at < text.length() && text.charAt(at) != ';')) {
                do {
                    columns.add(column(depth));
                } while (take(','));
            }
            return columns;
        }

        private KnownColumn column(int depth) {
            String key = word();
            String name = take('=') ? word() : key;
            require(!name.isEmpty() && take(':') && depth <= Inference.MAX_DEPTH);
            long wrappers = Shapes.UNWRAPPED;
            int levels = 0;
            while (take('[') || take('<')) {
                require(++levels <= Inference.MAX_DEPTH);
                wrappers = Shapes.within(wrappers, text.charAt(at - 1) == '<');
            }
            BaseType base = base();
            List<KnownColumn> fields = base == BaseType.STRUCT ? columns(depth + levels + 1) : List.of();
            String declared = base == BaseType.DECLARED ? word() : "";
            require(base == BaseType.STRUCT ? take('}') : base != BaseType.DECLARED || take(')'));
            return new KnownColumn(key, name, Shapes.of(wrappers, base.bit()), declared, fields);
        }

        private BaseType base() {
            for (BaseType base : BaseType.values()) {
                if (take(base.code)) {
                    return base;
                }
            }
            throw unreadable();
        }

        String word() {
            StringBuilder word = new StringBuilder();
            while (take('~') || (at < text.length() && SPECIAL.indexOf(text.charAt(at)) < 0)) {
                require(at < text.length());
                word.append(text.charAt(at++));
            }
            return word.toString();
        }

        boolean take(char character) {
            boolean found = at < text.length() && text.charAt(at) == character;
            at += found ? 1 : 0;
            return found;
        }

        void require(boolean rule) {
            if (!rule) {
                throw unreadable();
            }
        }

        private PipelineException unreadable() {
            return new PipelineException("Json.inferred() cannot read the columns in the stored position, at character "
                    + (at + 1) + ". They were stored by another format, or by a later version of Tidewater. Go on with"
                    + " that one, or give the pipeline a new name.");
        }
    }
}
