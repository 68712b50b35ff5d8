package dev.tidewater.internal.route;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.internal.reject.Rejections;
import dev.tidewater.internal.reject.Sieve;
import dev.tidewater.internal.side.Anchor;
import dev.tidewater.internal.side.Destinations;
import dev.tidewater.internal.side.SideWriter;
import dev.tidewater.internal.transform.Picker;
import dev.tidewater.spi.Envelopes;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.Staged;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** One task's writers for its routes. A route is opened by its first row, and closed after a commit without any. */
public final class RoutingWriter implements SinkWriter {
    private final Routing routing;
    private final Anchor anchor;
    private final Rejections rejections;
    private final LongSupplier memoryLimit;
    private final RouteNames names;
    private final Destinations destinations;
    private final Map<Shape, Lane> lanes = new HashMap<>();
    private int writers;
    private boolean full;

    public RoutingWriter(Routing routing, Anchor anchor, Rejections rejections, LongSupplier memoryLimit) {
        this.routing = routing;
        this.anchor = anchor;
        this.rejections = rejections;
        this.memoryLimit = memoryLimit;
        names = new RouteNames(anchor.position().source(), routing.most());
        destinations = new Destinations(anchor);
    }

    @Override
    public void write(Batch batch) {
        route(batch, null);
    }

    @Override
    public int write(Batch batch, Envelopes envelopes) {
        if (batch.size() > 0) {
            route(batch, envelopes);
        }
        return 0;
    }

    @Override
    public boolean isFull() {
        return full;
    }

    @Override
    public List<Staged> flush() {
        List<Staged> staged = new ArrayList<>();
        for (Lane lane : lanes.values()) {
            for (Iterator<SideWriter> open = lane.tables.values().iterator(); open.hasNext(); ) {
                SideWriter table = open.next();
                table.flush().ifPresentOrElse(staged::add, () -> {
                    open.remove();
                    writers--;
                    table.close();
                });
            }
        }
        staged.add(destinations.flush(true));
        full = false;
        return staged;
    }

    @Override
    public void close() {
        RuntimeException failure = null;
        for (Lane lane : lanes.values()) {
            for (SideWriter table : lane.tables.values()) {
                try {
                    table.close();
                } catch (RuntimeException e) {
                    failure = failure == null ? e : failure;
                }
            }
        }
        lanes.clear();
        if (failure != null) {
            throw failure;
        }
    }

    // No table can give rows back. So a bad record is thrown only before the first has taken any, and else set aside
    // here.
    private void route(Batch batch, @Nullable Envelopes envelopes) {
        Lane lane = lanes.computeIfAbsent(new Shape(batch.schema()), unused -> new Lane(batch.schema()));
        List<Router.Group> groups = lane.router.group(batch, envelopes);
        groups.forEach(group -> names.add(group.table()));
        boolean mustCheck = lane.router.splitsRecords() && rejections.areTaken();
        if (mustCheck) {
            groups.forEach(group -> lane.table(group).check(group.of(batch, lane.picker)));
        }
        for (Router.Group group : groups) {
            SideWriter table = lane.table(group);
            Batch rows = group.of(batch, lane.picker);
            destinations.addRouted(group.table(), rows);
            if (mustCheck) {
                writeChecked(table, rows);
            } else {
                lane.sieve.pass(rows, (part, last) -> {
                    if (part.size() > 0) {
                        table.write(part);
                    }
                });
            }
            full |= table.isFull();
        }
    }

    private void writeChecked(SideWriter table, Batch rows) {
        try {
            table.write(rows);
        } catch (BadRecordException e) {
            throw new PipelineException(
                    e.getMessage() + ". It cannot be set aside, since other tables may have taken rows of the same"
                            + " record. Filter it out, or pass over it with skip(...).",
                    e);
        }
    }

    /** A schema, equal to others of the same columns and keys. */
    private record Shape(Types.StructType columns, Set<Integer> keys) {
        Shape(Schema schema) {
            this(schema.asStruct(), schema.identifierFieldIds());
        }
    }

    /** What serves the rows of one schema. */
    private final class Lane {
        final Schema schema;
        final Router router;
        final Picker picker = new Picker();
        final Sieve sieve = new Sieve(rejections, Rejections.WRITING);
        final Map<String, SideWriter> tables = new LinkedHashMap<>();

        Lane(Schema schema) {
            this.schema = schema;
            router = new Router(routing, schema);
        }

        SideWriter table(Router.Group group) {
            return tables.computeIfAbsent(group.table(), name -> {
                writers++;
                return new SideWriter(
                        routing.side(name), anchor, schema, () -> memoryLimit.getAsLong() / Math.max(1, writers));
            });
        }
    }
}
