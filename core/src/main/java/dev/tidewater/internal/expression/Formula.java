package dev.tidewater.internal.expression;

import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.LongColumn;
import dev.tidewater.value.Names;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** An expression that was checked against a schema, ready to run on one thread. */
public final class Formula {
    private static final int MAX_QUOTED_LENGTH = 200;
    // Each node keeps a value for each row, so a long expression takes a batch in slices.
    private static final int MAX_VALUES_AT_ONCE = 2 << 20;

    private final String text;
    private final Expression root;
    private final int sliceRows;
    private boolean[] allRows = {};

    Formula(String text, Expression root) {
        this(text, root, 1);
    }

    Formula(String text, Expression root, int nodes) {
        this.sliceRows = Math.max(1, MAX_VALUES_AT_ONCE / Math.max(1, nodes));
        this.text = text;
        this.root = root;
    }

    /** Binds an expression that must be boolean. */
    public static Formula condition(String text, Schema input) {
        Binder binder = new Binder(input);
        return quoting(text, () -> {
            Expression condition = Logic.condition(binder.bind(parse(Lexer.split(text))));
            return new Formula(text, condition, binder.nodes());
        });
    }

    /** Binds the cast of a top-level column. */
    public static Formula cast(String column, String type, Schema input) {
        String text = "CAST(" + column + " AS " + type + ")";
        Syntax cast = new Syntax.Cast(new Syntax.Name(List.of(column)), type);
        return quoting(text, () -> new Formula(text, new Binder(input).bind(cast)));
    }

    /** The type in which two top-level columns can be compared for equality, or an error that names them both. */
    public static Type commonType(Schema left, String leftColumn, Schema right, String rightColumn) {
        return Coercion.commonType(
                List.of(new ColumnRef(left, List.of(leftColumn)), new ColumnRef(right, List.of(rightColumn))));
    }

    /** Returns the index of the field that a name means, or fails with the names that there are. */
    public static int indexOf(List<Types.NestedField> fields, String name) {
        int index = Names.indexOf(fields, name);
        if (index == Names.ABSENT) {
            throw new PipelineException("there is no column '" + name + "' among "
                    + fields.stream().map(Types.NestedField::name).toList());
        }
        return index;
    }

    /** The type of the result. */
    Type type() {
        return root.type();
    }

    /** Whether the result is a column of the input, or a field of a struct in it, as it is. */
    public boolean isColumn() {
        return root instanceof ColumnRef;
    }

    /** The name of the top-level column that is the result as it is, if one is. */
    public @Nullable String wholeColumn() {
        return root instanceof ColumnRef column && column.isTopLevel()
                ? column.field().name()
                : null;
    }

    /** The expression as it was written. */
    public String text() {
        return text;
    }

    /** Returns a value for each row. The column may be one of the batch's, and is valid until the next call. */
    public Column evaluate(Batch batch) {
        return batch.size() <= sliceRows ? evaluateAtOnce(batch) : evaluateInSlices(batch);
    }

    private Column evaluateInSlices(Batch batch) {
        int[] rows = IntStream.range(0, batch.size()).toArray();
        Batch slice = new Batch(batch.schema(), Columns.of(batch.schema().asStruct()), batch.split(), new LongColumn());
        Column result = Column.of(type());
        for (int from = 0; from < rows.length; from += sliceRows) {
            int to = Math.min(rows.length, from + sliceRows);
            Columns.truncate(slice.columns(), 0);
            slice.offsets().clear();
            Columns.appendRows(slice.columns(), batch.columns(), rows, from, to);
            slice.offsets().appendRows(batch.offsets(), rows, from, to);
            result.appendRows(evaluateAtOnce(slice), rows, 0, to - from);
        }
        return result;
    }

    private Column evaluateAtOnce(Batch batch) {
        if (allRows.length < batch.size()) {
            allRows = new boolean[batch.size()];
            Arrays.fill(allRows, true);
        }
        return root.evaluate(new Rows(batch, allRows, text));
    }

    static Syntax parse(List<Lexeme> lexemes) {
        if (lexemes.isEmpty()) {
            throw new PipelineException("an expression is missing");
        }
        // An operand alone, or one comparison of two, has no structure to find, and the parser is slow to load.
        Syntax first = lexemes.get(0).operand();
        Syntax last = lexemes.get(lexemes.size() - 1).operand();
        if (first != null && lexemes.size() == 1) {
            return first;
        }
        if (first != null
                && last != null
                && lexemes.size() == 3
                && lexemes.get(1).isComparison()) {
            return new Syntax.Operation(lexemes.get(1).text(), first, last);
        }
        return SqlParser.parse(lexemes);
    }

    /** Runs a step of binding, and puts the expression in front of any error. */
    public static <T> T quoting(String text, Supplier<T> step) {
        try {
            return step.get();
        } catch (PipelineException e) {
            throw new PipelineException("Cannot use " + quote(text) + ": " + e.getMessage(), e);
        }
    }

    static String quote(String text) {
        return '"' + (text.length() > MAX_QUOTED_LENGTH ? text.substring(0, MAX_QUOTED_LENGTH) + "..." : text) + '"';
    }
}
