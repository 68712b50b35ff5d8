package dev.tidewater;

import dev.tidewater.internal.transform.Cast;
import dev.tidewater.internal.transform.ChangeSteps;
import dev.tidewater.internal.transform.Drop;
import dev.tidewater.internal.transform.Explode;
import dev.tidewater.internal.transform.Filter;
import dev.tidewater.internal.transform.FilterRows;
import dev.tidewater.internal.transform.Limited;
import dev.tidewater.internal.transform.LookupJoin;
import dev.tidewater.internal.transform.MapRows;
import dev.tidewater.internal.transform.MapText;
import dev.tidewater.internal.transform.Mask;
import dev.tidewater.internal.transform.Preview;
import dev.tidewater.internal.transform.PushDown;
import dev.tidewater.internal.transform.Rename;
import dev.tidewater.internal.transform.Select;
import dev.tidewater.internal.transform.Transforms;
import dev.tidewater.internal.transform.WithColumn;
import dev.tidewater.spi.ChangeSource;
import dev.tidewater.spi.Changes;
import dev.tidewater.spi.EvolvingSource;
import dev.tidewater.spi.PushDownSource;
import java.io.PrintStream;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Set;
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

    /**
     * Makes a row of each element of a top-level list, in the list's place. A map's entries become structs of
     * {@code key} and {@code value}. A row whose list or map is null or empty is dropped.
     */
    public Flow explode(String column) {
        return transform(new Explode(column, false));
    }

    /** As {@link #explode}, but a row whose list or map is null or empty is kept, with a null in its place. */
    public Flow explodeOuter(String column) {
        return transform(new Explode(column, true));
    }

    /**
     * Replaces a top-level column by the HMAC-SHA-256 of its text, as 64 hexadecimal digits. Equal values stay equal,
     * and null stays null. The key travels to the tasks, and is never printed.
     */
    public Flow mask(String column, byte[] key) {
        return transform(new Mask(column, key));
    }

    /** As {@link #mask(String, byte[])}, with the UTF-8 bytes of this key. */
    public Flow mask(String column, String key) {
        return mask(column, key.getBytes(StandardCharsets.UTF_8));
    }

    /** Adds to each row the columns of its match in a bounded table. */
    public Flow lookup(Lookup lookup) {
        return transform(lookup.join());
    }

    /**
     * Keeps the first so many rows of what the source holds when the pipeline first starts, and then ends. One task
     * reads the splits in the order of their ids. A restart reads them again and skips the rows that were committed,
     * so the steps before this one must give the same rows each time.
     */
    public Flow limit(long rows) {
        return new Flow(name, new Limited(this, rows), List.of());
    }

    /** Keeps the rows that pass a test: {@code filter(row -> row.asLong("id") > 0)}. */
    public Flow filter(Condition<Row> condition) {
        return transform(new FilterRows<>(Row.class, condition));
    }

    /** Keeps, with all their columns, the rows that pass a test of this record. It need name only some columns. */
    public <T extends Record> Flow filter(Class<T> type, Condition<T> condition) {
        return transform(new FilterRows<>(type, condition));
    }

    /**
     * Turns each row into a row of this schema, or drops it for a result of null. A column takes the value that
     * {@link Row#with} set, or else that of the row beneath.
     */
    public Flow map(String schema, Mapper<Row, Row> function) {
        return transform(MapRows.ofRows(schema, function, false));
    }

    /**
     * Reads each row as one record and turns it into another, whose components are the new columns. A result of null
     * drops the row. A component finds its column by name, and {@code userId} also finds {@code user_id}.
     */
    public <I extends Record, O extends Record> Flow map(Class<I> from, Class<O> to, Mapper<I, O> function) {
        return transform(MapRows.ofRecords(from, to, function, false));
    }

    /** As {@link #map(String, Mapper)}, with any number of results for each row. */
    public Flow flatMap(String schema, Mapper<Row, Iterable<Row>> function) {
        return transform(MapRows.ofRows(schema, function, true));
    }

    /** As {@link #map(Class, Class, Mapper)}, with any number of results for each row. */
    public <I extends Record, O extends Record> Flow flatMap(
            Class<I> from, Class<O> to, Mapper<I, Iterable<O>> function) {
        return transform(MapRows.ofRecords(from, to, function, true));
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
        return Transforms.output(transforms, source.schema());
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

    /** The source that {@code read} was given. */
    public Source origin() {
        return source instanceof Limited limited ? limited.flow().origin() : source;
    }

    /** The same steps on another {@linkplain #origin() origin}, such as a test's. */
    public Flow withOrigin(Source origin) {
        return source instanceof Limited limited
                ? new Flow(name, new Limited(limited.flow().withOrigin(origin), limited.rows()), transforms)
                : new Flow(name, origin, transforms);
    }

    /** Where a task's rows come from. After a {@link #limit}, that is all of the flow up to it. */
    public Source source() {
        return source;
    }

    /** The steps after the {@linkplain #source() source}, in order. */
    public List<Transform> transforms() {
        return transforms;
    }

    /**
     * A flow of the same rows, whose source has been told which columns and rows the leading steps need, if it is a
     * {@link PushDownSource}. Engines call this; it may look up the source's schema.
     */
    public Flow pushedDown() {
        if (source instanceof Limited limited) {
            Flow inner = limited.flow().pushedDown();
            Source cut = PushDown.limited(inner.source, inner.transforms, limited.rows());
            return new Flow(name, new Limited(inner.withSource(cut), limited.rows()), transforms);
        }
        if (!(source instanceof PushDownSource narrowable)) {
            return this;
        }
        PushDown.Plan plan = PushDown.plan(narrowable, transforms);
        return new Flow(name, plan.source(), plan.transforms());
    }

    /** The flow as one run's tasks get it: pushed down, and with lookups that they share with no other run. */
    Flow forNewRun() {
        return pushedDown().withFreshLookups();
    }

    /** As {@link #forNewRun()}, with steps that keep changes whole if the sink upserts. */
    Flow forNewRun(Sink sink) {
        if (sink.upserting().isEmpty()) {
            return forNewRun();
        }
        if (source instanceof Limited limited) {
            if (transforms.isEmpty()) {
                return new Flow(name, new Limited(limited.flow().forNewRun(sink), limited.rows()), transforms);
            }
            if (origin() instanceof ChangeSource || new Changes(origin().schema()).arePresent()) {
                throw new PipelineException("On the way to a sink that upserts, limit must be the last step.");
            }
        }
        Set<String> metadata = source instanceof ChangeSource changes ? changes.metadataColumns() : Set.of();
        ChangeSteps steps = ChangeSteps.of(withFreshLookups().transforms, sink, metadata);
        Source changing = source instanceof ChangeSource changes ? changes.forUpserts(steps) : source;
        // Nothing is pushed down to changes: a row that no longer matches must still come, to delete its key.
        boolean evolves = changing instanceof EvolvingSource evolving && evolving.evolves();
        return evolves || steps.meetChanges(changing.schema()) ? new Flow(name, changing, List.of(steps)) : forNewRun();
    }

    private Flow withFreshLookups() {
        return new Flow(
                name, source, transforms.stream().map(LookupJoin::forNewRun).toList());
    }

    /** The plan so far, a line for each step. It shows what is pushed down, if the source's schema can be had. */
    @Override
    public String toString() {
        StringBuilder plan = new StringBuilder(
                source instanceof Limited limited
                        ? limited.flow() + "\n  limit " + limited.rows()
                        : "Pipeline '" + name + "'\n  read " + narrowedSource());
        transforms.forEach(transform -> plan.append("\n  ").append(transform));
        return plan.toString();
    }

    private Flow withSource(Source other) {
        return new Flow(name, other, transforms);
    }

    private Source narrowedSource() {
        try {
            return pushedDown().source;
        } catch (PipelineException notYet) {
            return source;
        }
    }
}
