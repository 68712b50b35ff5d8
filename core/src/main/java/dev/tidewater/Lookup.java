package dev.tidewater;

import dev.tidewater.internal.transform.LookupJoin;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * A table in which each row finds at most one match, whose other columns are then added to it.
 *
 * <pre>{@code
 * flow.lookup(Lookup.in(lake.table("db.countries")).on("country", "code").prefix("country_"))
 * }</pre>
 *
 * <p>The table must be bounded. Each JVM that runs tasks loads it when its first row arrives, and keeps it for the
 * run. Two rows of the table with the same key fail the run. A null in a key matches nothing.
 */
public final class Lookup {
    private static final long DEFAULT_MAX_BYTES = 128L << 20;
    private static final long GREATEST_MAX_BYTES = 1L << 30;

    private final Flow table;
    private final List<LookupJoin.Key> keys;
    private final boolean inner;
    private final String prefix;
    private final long maxBytes;

    private Lookup(Flow table, List<LookupJoin.Key> keys, boolean inner, String prefix, long maxBytes) {
        this.table = table;
        this.keys = List.copyOf(keys);
        this.inner = inner;
        this.prefix = prefix;
        this.maxBytes = maxBytes;
    }

    /** Looks rows up in all of a source. */
    public static Lookup in(Source table) {
        return in(Pipeline.named("lookup").read(table));
    }

    /** Looks rows up in what a flow gives, such as a few columns of a table. */
    public static Lookup in(Flow table) {
        return new Lookup(Objects.requireNonNull(table, "table"), List.of(), false, "", DEFAULT_MAX_BYTES);
    }

    /** Matches on a top-level column that has this name on both sides. */
    public Lookup on(String column) {
        return on(column, column);
    }

    /** Matches a top-level column of the rows with one of the table. Call it again for a key of several columns. */
    public Lookup on(String column, String tableColumn) {
        List<LookupJoin.Key> more = new ArrayList<>(keys);
        more.add(new LookupJoin.Key(column, tableColumn));
        return new Lookup(table, more, inner, prefix, maxBytes);
    }

    /** Drops the rows that have no match. By default they are kept, with nulls. */
    public Lookup inner() {
        return new Lookup(table, keys, true, prefix, maxBytes);
    }

    /** Puts this before the name of each added column. A name that the rows already have is refused at start. */
    public Lookup prefix(String text) {
        return new Lookup(table, keys, inner, Objects.requireNonNull(text, "text"), maxBytes);
    }

    /** Sets how large the table's keys and values may be in memory: 128 MiB by default, and at most 1 GiB. */
    public Lookup maxBytes(long bytes) {
        if (bytes <= 0 || bytes > GREATEST_MAX_BYTES) {
            throw new IllegalArgumentException("A lookup table's limit is from 1 byte to 1 GiB: " + bytes);
        }
        return new Lookup(table, keys, inner, prefix, bytes);
    }

    Transform join() {
        if (keys.isEmpty()) {
            throw new IllegalArgumentException("A lookup needs a key. Add .on(column)");
        }
        return new LookupJoin(table, keys, inner, prefix, maxBytes, null);
    }
}
