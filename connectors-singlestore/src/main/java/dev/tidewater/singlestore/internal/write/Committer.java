package dev.tidewater.singlestore.internal.write;

import dev.tidewater.singlestore.internal.sql.Session;
import dev.tidewater.singlestore.internal.sql.SqlFilter;
import dev.tidewater.singlestore.internal.sql.StoredTable;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.SinkCommitter;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** The coordinator's connection to a table: what both ways of committing share. */
public abstract class Committer implements SinkCommitter {
    final Target target;
    final String pipeline;
    final Session session;
    final Positions positions;
    private final @Nullable Destination destination;
    private @Nullable StoredTable table;

    Committer(Target target, String pipeline, @Nullable Destination destination) {
        this.target = target;
        this.pipeline = pipeline;
        this.destination = destination;
        session = target.session();
        positions = new Positions(session, target.name(), pipeline);
    }

    /** @param input null to deal in positions alone */
    public static SinkCommitter open(Target target, String pipeline, @Nullable Schema input) {
        Destination destination = input == null ? null : new Destination(target, input);
        Committer committer = target.mode().staged()
                ? new StagedCommitter(target, pipeline, destination)
                : new ClaimCommitter(target, pipeline, destination);
        try {
            if (destination != null) {
                destination.check(committer.session);
            }
            return committer;
        } catch (RuntimeException e) {
            committer.close();
            throw e;
        }
    }

    /**
     * The position of an earlier table of this name is void. But a table that has rows may also be the same one, restored
     * from a backup, so then the position is reported and the coordinator refuses to guess.
     */
    @Override
    public final Optional<Position> position() {
        return StoredTable.identity(session, target.name())
                .flatMap(identity -> positions
                        .read()
                        .filter(stored -> stored.destination().equals(identity)
                                || !(target.mode().isOverwrite() || isEmpty())));
    }

    @Override
    public final String ensureDestination() {
        StoredTable ensured =
                destination == null ? StoredTable.require(session, target.name()) : destination.ensure(session);
        table = ensured;
        positions.ensureTable();
        if (isEmpty()) {
            positions.forgetAllBut(ensured.identity());
        }
        return ensured.identity();
    }

    @Override
    public final void close() {
        session.close();
    }

    final LoadPlan plan() {
        long longestValue = session.list("SELECT @@max_allowed_packet", row -> row.getLong(1))
                .get(0);
        return Objects.requireNonNull(destination, "This committer is for positions alone")
                .plan(table(), longestValue);
    }

    /** The rows that an overwrite deletes. A commit of a position alone deletes none. */
    final Optional<SqlFilter> replacedRows() {
        return destination == null ? Optional.empty() : destination.replacedIn(table());
    }

    private StoredTable table() {
        if (table == null) {
            table = StoredTable.require(session, target.name());
        }
        return table;
    }

    static boolean isSameCommit(Optional<Position> one, Optional<Position> other) {
        return one.map(Position::commitId).equals(other.map(Position::commitId));
    }

    private boolean isEmpty() {
        return session.list("SELECT 1 FROM " + target.name().sql() + " LIMIT 1", row -> true)
                .isEmpty();
    }
}
