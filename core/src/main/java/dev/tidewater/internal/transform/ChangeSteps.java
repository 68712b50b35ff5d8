package dev.tidewater.internal.transform;

import dev.tidewater.Sink;
import dev.tidewater.Transform;
import dev.tidewater.spi.ChangeSource;
import dev.tidewater.spi.Lanes;
import dev.tidewater.spi.Stage;
import dev.tidewater.spi.Upsert;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;

/**
 * All of a flow's steps, on the way to a sink that upserts. The sink ends up with what the steps make of each key's
 * latest row, as if they had been run on the source's table and not on its changes.
 *
 * @param placing the columns by which the sink orders or routes, which a delete gets where they can be computed
 * @param metadata the source's columns that every delete has, beside its key
 */
public record ChangeSteps(List<Transform> steps, List<String> keys, List<String> placing, Set<String> metadata)
        implements Transform, ChangeSource.KeyColumns {
    public static ChangeSteps of(List<Transform> steps, Sink sink, Set<String> metadata) {
        Upsert upsert = sink.upserting().orElseThrow();
        List<String> placing = Stream.concat(
                        Stream.ofNullable(upsert.orderedBy()), sink.lanes().map(Lanes::field).stream())
                .toList();
        return new ChangeSteps(List.copyOf(steps), upsert.keys(), placing, Set.copyOf(metadata));
    }

    /** Whether such rows are changes at any point. If not, the steps can run as they do for any sink. */
    public boolean meetChanges(Schema input) {
        return new ChangePlan(this, input).meetsChanges();
    }

    @Override
    public List<String> among(Schema rows) {
        return new ChangePlan(this, rows).sourceKey();
    }

    @Override
    public Stage bind(Schema input) {
        return new ChangeStage(new ChangePlan(this, input));
    }

    @Override
    public String toString() {
        return steps.isEmpty()
                ? "as changes"
                : steps.stream().map(Object::toString).collect(Collectors.joining("\n  "));
    }
}
