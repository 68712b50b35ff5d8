package dev.tidewater.internal.transform;

import dev.tidewater.Flow;
import dev.tidewater.column.Batch;
import dev.tidewater.column.LongColumn;
import dev.tidewater.spi.Envelopes;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.SplitReader;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a {@link Limited} source: all of its flow from the start, passing on the rows whose number is in the range. */
final class LimitedReader implements SplitReader {
    private final Flow flow;
    private final Picker picker = new Picker();
    private final LongColumn numbers = new LongColumn();
    private @Nullable FlowScan scan;
    private @Nullable Output output;
    private long from;
    private long to;
    private long seen;

    LimitedReader(Flow flow) {
        this.flow = flow;
    }

    @Override
    public void assign(List<SplitRange> ranges) {
        for (SplitRange range : ranges) {
            from = range.from();
            to = range.to();
            seen = 0;
            scan = new FlowScan(flow, ((Limited.FirstRows) range.split()).ranges(), to, this::receive);
        }
    }

    @Override
    public void poll(Duration timeout, Output target) {
        if (scan == null) {
            return;
        }
        output = target;
        if (!scan.isDone()) {
            scan.poll(timeout);
        }
        // If the flow has fewer rows than the limit, the remaining offsets are a gap.
        target.advance(Limited.SPLIT, scan.isDone() ? to : Math.max(from, seen));
        if (scan.isDone()) {
            close();
        }
    }

    @Override
    public void close() {
        if (scan != null) {
            scan.close();
            scan = null;
        }
    }

    private void receive(Batch batch, @Nullable Envelopes envelopes) {
        long first = seen;
        seen += batch.size();
        if (seen > from) {
            numbers.clear();
            for (long number = Math.max(first, from); number < seen; number++) {
                numbers.append(number);
            }
            Batch rows = picker.range(batch, batch.size() - numbers.size(), batch.size());
            Batch numbered = new Batch(rows.schema(), rows.columns(), Limited.SPLIT, numbers);
            Output target = Objects.requireNonNull(output);
            if (envelopes == null) {
                target.emit(numbered);
            } else {
                target.emit(numbered, envelopes.renumbered(rows.offsets(), numbers.get(0)));
            }
        }
    }
}
