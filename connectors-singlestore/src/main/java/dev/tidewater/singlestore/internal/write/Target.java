package dev.tidewater.singlestore.internal.write;

import dev.tidewater.singlestore.Compression;
import dev.tidewater.singlestore.internal.sql.Server;
import dev.tidewater.singlestore.internal.sql.Session;
import dev.tidewater.singlestore.internal.sql.TableName;
import dev.tidewater.spi.Upsert;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table and the options of writing to it. */
public record Target(Server server, TableName name, Layout layout, Mode mode, Compression compression)
        implements Serializable {
    /** How a new table is laid out. */
    public record Layout(List<String> primaryKey, List<String> shardKey, List<String> sortKey, boolean rowstore)
            implements Serializable {}

    /**
     * What a run does to the table.
     *
     * @param staged whether all tasks' rows go in by one commit
     * @param replaced the condition that the rows to be replaced match, if the run replaces any
     */
    public record Mode(
            boolean staged,
            @Nullable String replaced,
            boolean allowEmpty,
            @Nullable Upsert upsert,
            boolean evolving) implements Serializable {
        /** The condition of a plain overwrite. */
        public static final String ALL_ROWS = "true";

        public boolean isOverwrite() {
            return replaced != null;
        }

        /** What follows the table's name in a plan. */
        @Override
        public String toString() {
            if (replaced != null) {
                return ", overwriting" + (replaced.equals(ALL_ROWS) ? "" : " where " + replaced);
            }
            return upsert != null ? ", " + upsert : staged ? ", in one commit" : "";
        }
    }

    public Session session() {
        return new Session(server, name);
    }
}
