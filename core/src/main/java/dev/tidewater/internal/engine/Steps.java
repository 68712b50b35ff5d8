package dev.tidewater.internal.engine;

import dev.tidewater.BadRecordException;
import dev.tidewater.Counter;
import dev.tidewater.Flow;
import dev.tidewater.PipelineException;
import dev.tidewater.Transform;
import dev.tidewater.column.Batch;
import dev.tidewater.internal.reject.Rejections;
import dev.tidewater.internal.reject.Sieve;
import dev.tidewater.spi.Envelopes;
import dev.tidewater.spi.EvolvingSource;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.Stage;
import dev.tidewater.spi.TransientException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** Takes one task's batches through the transforms and into the writer. Bad records fall out on the way. */
public final class Steps {
    private final Flow flow;
    private final Rejections rejections;
    private final ObjLongConsumer<Counter> counts;
    private final IdentityHashMap<Schema, Chain> chains = new IdentityHashMap<>();
    // Null for a source in lanes, whose batches each carry their lane's schema.
    private final @Nullable Chain only;

    /** Binds the transforms, unless the source has several schemas. */
    public Steps(Flow flow, Rejections rejections, ObjLongConsumer<Counter> counts) {
        this.flow = flow;
        this.rejections = rejections;
        this.counts = counts;
        boolean hasLanes = flow.source() instanceof EvolvingSource source
                && source.evolves()
                && source.schemas().size() > 1;
        only = hasLanes ? null : new Chain(flow.source().schema(), false);
    }

    public void run(Batch read, @Nullable Envelopes envelopes, SinkWriter writer) {
        counts.accept(Counter.ROWS_READ, read.size());
        Chain chain = only != null ? only : chains.computeIfAbsent(read.schema(), lane -> new Chain(lane, true));
        new Passage(chain, envelopes, writer).transform(0, rejections.begin(read, envelopes), true);
    }

    /** The transforms, bound to one schema. Each has a sieve before it, and so has the writer. */
    private final class Chain {
        final List<Stage> stages = new ArrayList<>();
        final List<Sieve> sieves = new ArrayList<>();
        final Sieve beforeWriter = new Sieve(rejections, Rejections.WRITING);

        Chain(Schema input, boolean isLane) {
            Schema schema = input;
            for (Transform transform : flow.transforms()) {
                Stage stage;
                try {
                    stage = transform.bind(schema);
                } catch (PipelineException e) {
                    if (!isLane || e instanceof TransientException) {
                        throw e;
                    }
                    stage = new Misfit(schema, String.valueOf(e.getMessage()));
                }
                stages.add(stage);
                sieves.add(new Sieve(rejections, transform.toString()));
                schema = stage.schema();
            }
        }
    }

    /** Stands for a step that does not fit one lane's columns, which makes that lane's records bad. */
    private record Misfit(Schema schema, String reason) implements Stage {
        @Override
        public Batch apply(Batch input) {
            BadRecordException.throwIfAny(IntStream.range(0, input.size())
                    .mapToObj(row -> input.badRecord(row, reason))
                    .toList());
            return input;
        }
    }

    /** The way of one batch, which may reach the writer in pieces. */
    private final class Passage {
        private final Chain chain;
        private final @Nullable Envelopes envelopes;
        private final SinkWriter writer;
        // The offset of the last row that was written ahead of the rest of the batch.
        private long writtenTo = Long.MIN_VALUE;

        Passage(Chain chain, @Nullable Envelopes envelopes, SinkWriter writer) {
            this.chain = chain;
            this.envelopes = envelopes;
            this.writer = writer;
        }

        /** Applies the stages from this one on, and writes what comes out. */
        void transform(int stage, Batch input, boolean isLast) {
            if (input.size() == 0) {
                write(input, isLast);
            } else if (stage == chain.stages.size()) {
                chain.beforeWriter.pass(input, (part, endsInput) -> write(part, isLast && endsInput));
            } else {
                chain.sieves.get(stage).pass(input, (part, endsInput) -> {
                    Batch rest = part.size() == 0 ? part : apply(stage, part);
                    transform(stage + 1, rest, isLast && endsInput);
                });
            }
        }

        private Batch apply(int index, Batch input) {
            long[] accountedFor = {0};
            Consumer<Batch> earlier = piece -> {
                accountedFor[0] += piece.size();
                transform(index + 1, piece, false);
            };
            Stage stage = chain.stages.get(index);
            Batch rest = !rejections.areTaken()
                    ? stage.apply(input, earlier)
                    : stage.apply(input, earlier, error -> {
                        accountedFor[0]++;
                        chain.sieves.get(index).reject(error, input);
                    });
            counts.accept(Counter.ROWS_DROPPED, Math.max(0, input.size() - accountedFor[0] - rest.size()));
            return rest;
        }

        private void write(Batch rows, boolean isLast) {
            if (rows.size() == 0 && (envelopes == null || !isLast)) {
                return;
            }
            long refusedBefore = rejections.rowsRefusedBySink();
            int tombstones = 0;
            if (envelopes == null) {
                writer.write(rows);
            } else {
                // Each piece gets its own envelopes, or the tombstones among them would be relayed with every piece.
                long to = isLast ? Long.MAX_VALUE : rows.offsets().get(rows.size() - 1);
                boolean isWhole = isLast && writtenTo == Long.MIN_VALUE;
                tombstones = writer.write(rows, isWhole ? envelopes : envelopes.between(writtenTo, to));
                writtenTo = to;
            }
            // A writer of routes sets aside what a table refuses by itself.
            long refused = rejections.rowsRefusedBySink() - refusedBefore;
            counts.accept(Counter.ROWS_WRITTEN, rows.size() - refused + tombstones);
            // The source counts every tombstone as dropped.
            counts.accept(Counter.ROWS_DROPPED, -tombstones);
        }
    }
}
