package dev.tidewater.internal.route;

import dev.tidewater.Catalog;
import dev.tidewater.Mapper;
import dev.tidewater.PipelineException;
import dev.tidewater.Sink;
import dev.tidewater.TableRef;
import dev.tidewater.internal.side.Side;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.TransactionalSink;
import java.util.Objects;
import java.util.function.LongSupplier;

/**
 * What {@link dev.tidewater.Routes} gives its tasks. Its writers need the claim, so the coordinator wraps it in {@link
 * dev.tidewater.internal.engine.TaskOutputs}.
 *
 * @param anchorName the table that no row may be routed to
 * @param evolves whether tables grow to fit their rows
 */
public record Routing(
        Catalog catalog, Rule rule, Mapper<TableRef, TableRef> setUp, String anchorName, int most, boolean evolves)
        implements SinkWriter.Factory {
    /** The table of this name, as the user has set it up. */
    public Sink table(String name) {
        TableRef table = catalog.table(name);
        try {
            return Objects.requireNonNull(setUp.apply(table), "its result is null");
        } catch (Exception e) {
            throw new PipelineException("the function of eachTable failed for " + name + ": " + e, e);
        }
    }

    /** The same, after a check that it can be a route. */
    public Side side(String name) {
        Sink sink = table(name);
        if (sink instanceof TransactionalSink || sink.isOverwrite()) {
            throw new PipelineException(sink + " cannot be a route, since "
                    + (sink.isOverwrite() ? "it is overwritten" : "each task commits to it for itself")
                    + ". Route to Iceberg tables that are appended to or upserted, or run a pipeline for each table.");
        }
        return new Side(evolves ? sink.evolving() : sink, name);
    }

    @Override
    public SinkWriter open(LongSupplier memoryLimit) {
        throw new PipelineException("Routes must be given to write(...) as they are, and not inside another sink");
    }
}
