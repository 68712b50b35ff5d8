package dev.tidewater;

import dev.tidewater.internal.transform.Cast;
import dev.tidewater.internal.transform.Drop;
import dev.tidewater.internal.transform.Filter;
import dev.tidewater.internal.transform.MapText;
import dev.tidewater.internal.transform.Preview;
import dev.tidewater.internal.transform.PushDown;
import dev.tidewater.internal.transform.Rename;
import dev.tidewater.internal.transform.Select;
import dev.tidewater.internal.transform.WithColumn;
import dev.tidewater.spi.PushDownSource;
import java.io.PrintStream;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;

/** A pipeline that has its source and no sink yet. It is immutable: each step returns a longer flow. */
public final class Flow implements Serializable {
    private static final long serialVersionUID = 1L;

    private final String name;
    private final Source source;
    private final List<Transform> transforms;

    Flow(String name, Source source, List<Transform> transforms) {
        this.name = name;
        this.source = source;
        this.transforms = List.copyOf(transforms);
    }

    /**
     * Keeps the rows for which a SQL condition is true, and drops those for which it is false or null:
     * {@code filter("user_id > 0 AND url LIKE 'https:%'")}. Like every step, it is checked when the pipeline starts.
     */
    public Flow filter(String condition) {
        return transform(new Filter(condition));
    }

    /**
     * Keeps these columns, in this order: {@code select("id", "address.city", "price * quantity AS total")}. A string
     * may list several, with commas, and {@code *} stands for all columns.
     */
    public Flow select(String... expressions) {
        return transform(new Select(List.of(expressions)));
    }

    /** Renames a top-level column. Both names are plain text, without SQL's quotes. */
    public Flow rename(String from, String to) {
        return transform(new Rename(from, to));
    }

    /**
     * Changes the type of a top-level column: {@code cast("amount", "decimal(9,2)")}. A value that would overflow or be
     * rounded is a bad record.
     */
    public Flow cast(String column, String type) {
        return transform(new Cast(column, type));
    }

    /**
     * Adds a column, or replaces the one of that name in its place: {@code withColumn("total", "price * quantity")}.
     * The name is plain text, without SQL's quotes.
     */
    public Flow withColumn(String column, String expression) {
        return transform(new WithColumn(column, expression));
    }

    /** Removes top-level columns. The names are plain text, and each must exist. */
    public Flow drop(String... columns) {
        return transform(new Drop(List.of(columns)));
    }

    /**
     * Passes the only string column through a function: {@code mapText(message -> message.strip())}. A result of null
     * drops the row. A row whose text is null passes as it is, without a call.
     */
    public Flow mapText(Mapper<String, String> function) {
        Objects.requireNonNull(function, "function");
        return transform(new MapText(null, () -> function, "a lambda"));
    }

    /** As {@link #mapText(Mapper)}, on the string column of this name. */
    public Flow mapText(String column, Mapper<String, String> function) {
        Objects.requireNonNull(function, "function");
        return transform(new MapText(column, () -> function, "a lambda"));
    }

    /** As {@link #mapText(Mapper)}, with a function from a URI. */
    public Flow mapText(UserFunction function) {
        return transform(new MapText(null, function::instantiate, function.toString()));
    }

    /** As {@link #mapText(Mapper)}, on the string column of this name, with a function from a URI. */
    public Flow mapText(String column, UserFunction function) {
        return transform(new MapText(column, function::instantiate, function.toString()));
    }

    /** Adds a step of your own. */
    public Flow transform(Transform transform) {
        return new Flow(
                name,
                source,
                Stream.concat(transforms.stream(), Stream.of(transform)).toList());
    }

    /** Ends the flow in a sink. */
    public Pipeline write(Sink sink) {
        return new Pipeline(this, sink);
    }

    /**
     * The names and types of the rows at this point.
     *
     * @throws PipelineException if a step does not fit its input
     */
    public Schema schema() {
        Schema schema = source.schema();
        for (Transform transform : transforms) {
            schema = transform.bind(schema).schema();
        }
        return schema;
    }

    /**
     * Prints up to this many rows as a table, on standard output. It reads what the source holds now, from where a
     * first run would start, on the calling thread. It needs no engine, and commits and creates nothing.
     */
    public void show(int rows) {
        show(rows, System.out);
    }

    /** As {@link #show(int)}, on this stream. */
    public void show(int rows, PrintStream out) {
        out.print(Preview.of(pushedDown(), rows));
        out.flush();
    }

    /** The pipeline's name. */
    public String name() {
        return name;
    }

    /** Where the rows come from. */
    public Source source() {
        return source;
    }

    /** The steps, in order. */
    public List<Transform> transforms() {
        return transforms;
    }

    /**
     * A flow of the same rows, whose source has been told which columns and rows the leading steps need, if it is a
     * {@link PushDownSource}. Engines call this; it may look up the source's schema.
     */
    public Flow pushedDown() {
        if (!(source instanceof PushDownSource narrowable)) {
            return this;
        }
        PushDown.Plan plan = PushDown.plan(narrowable, transforms);
        return new Flow(name, plan.source(), plan.transforms());
    }

    /** The plan so far, a line for each step. It shows what is pushed down, if the source's schema can be had. */
    @Override
    public String toString() {
        Source read;
        try {
            read = pushedDown().source;
        } catch (PipelineException notYet) {
            read = source;
        }
        StringBuilder plan = new StringBuilder("Pipeline '" + name + "'\n  read " + read);
        transforms.forEach(transform -> plan.append("\n  ").append(transform));
        return plan.toString();
    }
}
